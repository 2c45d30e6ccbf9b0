#pragma once

#include "ui/pages/frame/page.h"
#include "ui/session/clues.h"

class QLabel;
class QPushButton;

namespace solocron::ui {

class MendButton;
class Notice;
class PaceView;

/// How a job is. For one in trouble: the reason, the button that mends it, the last lines of the run that is
/// to blame, and what changed in its definition.
class Explanation : public Page {
    Q_OBJECT

public:
    Explanation(Session& session, const Actions& actions);

    void setJob(const QString& job);

private:
    /// One question at a time, asked again each second, and sooner when the job changes.
    struct Question {
        bool isOpen = false;
        BootTime askedAt;
    };

    void refresh() override;
    /// If so, it counts as open until its answer comes.
    bool isDue(Question& question);
    void explain(const client::JobStatus& job);
    void followClues(const client::JobStatus& job);
    void showClues(const client::JobStatus& job);
    void followProgress(const client::JobStatus& job);

    QString job_;
    Notice* why_;
    MendButton* mend_;
    QPushButton* openRun_;
    QLabel* lastLines_;
    QLabel* change_;
    PaceView* pace_;
    /// Receives the answers about the job on show, and goes when another is shown.
    std::unique_ptr<QObject> answers_;
    Question whyQuestion_;
    Question cluesQuestion_;
    Question progressQuestion_;
    BootTime changedAt_;
    std::optional<Clues> clues_;
    /// The state of the job that the clues were read for.
    QString cluesBasis_;
    /// The job that they are about, and a count that grows as its runs end.
    QString culprit_;
    int endings_ = 0;
    QString pacedRun_;
};

} // namespace solocron::ui
