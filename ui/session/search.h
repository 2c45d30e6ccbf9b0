#pragma once

#include "ui/session/session.h"

namespace solocron::ui {

/// A job, a node, a run or a line of output that has the words.
struct Match {
    enum class Kind { Run, Job, Node, Output };

    Kind kind = Kind::Job;
    /// The job's, or the node's.
    QString name;
    QString text;
    /// Nothing where output has outlasted its record.
    std::optional<Run> run;
    /// Its place among those of its kind.
    int rank = 0;
};

class MatchesModel : public RowModel<Match> {
public:
    explicit MatchesModel(const Clock& clock) : RowModel({{"Where", 200}, {"What", 400}}, clock) {}

private:
    QString keyOf(const Match& match) const override;
    Cell cell(const Match& match, int column) const override;
    SortKey sortKey(const Match& match, int column) const override;
    QString rowName(const Match& match) const override { return match.name; }
};

/// Looks through a whole namespace. Jobs and nodes come at once; a run by its id and lines of output follow.
class Search : public QObject {
    Q_OBJECT

public:
    explicit Search(Session& session);

    MatchesModel& model() { return model_; }
    /// Output is searched this far back or, with no period, as far as it is kept.
    void start(const QString& text, std::optional<Duration> period);
    /// How many of each kind there are, or what is still being searched or could not be.
    QString summary() const;
    bool isWaiting() const { return pending_ > 0; }

Q_SIGNALS:
    void changed();

private:
    std::vector<Match> jobsAndNodes() const;
    void askRedis();
    void askForRun();
    void askForOutput();
    void takeAnswer(std::vector<Match> matches, const QString& problem);

    Session& session_;
    MatchesModel model_;
    QString text_;
    std::optional<Duration> period_;
    QString problem_;
    bool hasMore_ = false;
    /// A reading cannot be called back, so the next waits for it and its answer is dropped.
    int pending_ = 0;
    bool isSuperseded_ = false;
};

} // namespace solocron::ui
