#pragma once

#include "client/job_status.h"
#include "client/status.h"
#include "ui/models/tables/table_model.h"

namespace solocron::ui {

class JobIndex;
class JobsModel;
class NodesModel;

/// One thing that needs attention.
struct Trouble {
    /// `More` stands for the jobs that a cause holds up and that have no row of their own.
    enum class Kind { Down, Paused, Node, Job, Alert, More };

    Kind kind = Kind::Job;
    QString name;
    /// "Failing", "Silent".
    QString condition;
    Look look;
    /// As the command line words it. Show it through forWindow().
    QString reason;
    /// For a first cause: the jobs that are in trouble because of it.
    QStringList heldUp;
    /// The key of its first cause; empty if it is one.
    QString cause;
    /// Its place in the list, which does not depend on what else is there.
    SortKey place;

    QString key() const;
    bool isFirstCause() const { return cause.isEmpty(); }
};

struct TroubleSources {
    const JobsModel& jobs;
    const NodesModel& nodes;
    const JobIndex& index;
    const std::optional<client::Pause>& namespacePause;
    const std::vector<client::StatusItem>& undeliveredAlerts;
};

/// The troubles that are not a job's. A drained node is among them, though it is listed only if it holds up a
/// job. They are few, so they can be compared to see whether the list is out of date.
std::vector<Trouble> clusterTroubles(const TroubleSources& sources, Instant now);
/// Each first cause, worst first, followed by some of the jobs that it holds up.
std::vector<Trouble> troublesByCause(const TroubleSources& sources, Instant now);

class AttentionModel : public RowModel<Trouble> {
public:
    enum { NameColumn, ReasonColumn };
    static constexpr int mostRowsUnderACause = 4;

    explicit AttentionModel(const Clock& clock);

    /// Its order is its meaning, so no column changes it.
    void sort(int /*column*/, Qt::SortOrder /*order*/) override {}

private:
    QString keyOf(const Trouble& trouble) const override { return trouble.key(); }
    Cell cell(const Trouble& trouble, int column) const override;
    SortKey sortKey(const Trouble& trouble, int /*column*/) const override { return trouble.place; }
    QString rowName(const Trouble& trouble) const override {
        return trouble.kind == Trouble::Kind::More ? trouble.heldUp.join('\n') : trouble.name;
    }
    QString searchText(const Trouble& trouble) const override;
};

} // namespace solocron::ui
