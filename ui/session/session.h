#pragma once

#include "ui/models/summary/job_index.h"
#include "ui/models/tables/jobs_model.h"
#include "ui/models/tables/locks_model.h"
#include "ui/models/tables/nodes_model.h"
#include "ui/models/tables/runs_model.h"
#include "ui/session/target.h"
#include "ui/session/worker.h"

#include <QTimer>

namespace solocron::ui {

/// What the window knows of its target. The models stay the same objects from one target to the next.
class Session : public QObject {
    Q_OBJECT

public:
    Session();
    ~Session() override;

    void open(const Target& target);
    void close();

    bool isOpen() const { return worker_ != nullptr; }
    bool isConnected() const { return link_.state == client::LinkStatus::State::Connected; }
    /// Whether anything has been read since it was opened, and whether everything has.
    bool hasRead() const { return hasRead_; }
    bool isLoaded() const { return loaded_; }
    const Target& target() const { return target_; }
    const client::LinkStatus& link() const { return link_; }
    const Clock& clock() const { return clock_; }
    const HealthTally& health() const { return health_; }
    /// Whether the Attention page has anything to list.
    bool needsAttention() const;
    const std::vector<client::StatusItem>& undeliveredAlerts() const { return undeliveredAlerts_; }
    const std::optional<client::Pause>& namespacePause() const { return namespacePause_; }
    const QString& locksProblem() const { return locksProblem_; }

    /// Why nothing may be changed even while connected; empty if it may.
    QString readOnlyReason() const;
    /// Why nothing can be changed now; empty if it can.
    QString refusal() const;

    JobsModel& jobs() { return jobs_; }
    const JobIndex& index() const { return index_; }
    NodesModel& nodes() { return nodes_; }
    LocksModel& locks() { return locks_; }
    EventsModel& events() { return events_; }

    /// They are remembered for each Redis.
    const QList<client::WatchPattern>& watchPatterns() const { return patterns_; }
    void setWatchPatterns(const QList<client::WatchPattern>& patterns);

    /// Fetches the recent runs of those of these jobs whose runs the model lacks.
    void loadRecentRuns(QStringList jobs);

    /// See Worker::ask. Nothing answers once the target is closed.
    template <typename Call, typename Done>
    void ask(QObject* receiver, Call call, Done done, Failed failed) {
        if (worker_) {
            worker_->ask(receiver, call, done, std::move(failed));
        }
    }

Q_SIGNALS:
    /// It was opened or closed, and the models are empty.
    void targetChanged();
    /// The models or the link have changed.
    void changed();
    /// Each second of Redis's clock: what shows a time is out of date.
    void ticked();
    /// Before the models take it in.
    void updateArrived(const solocron::client::Update& update);
    /// What was fetched on demand may have missed changes.
    void stale();

private:
    void applyNext();
    void apply(client::Update update);
    void setLink(const client::LinkStatus& link);
    void tick();
    QString patternsKey() const;

    Target target_;
    Clock clock_;
    JobsModel jobs_{clock_};
    JobIndex index_;
    NodesModel nodes_{clock_};
    LocksModel locks_{clock_, jobs_, nodes_, index_};
    EventsModel events_{clock_};
    client::LinkStatus link_;
    HealthTally health_;
    std::vector<client::StatusItem> undeliveredAlerts_;
    std::optional<client::Pause> namespacePause_;
    QList<client::WatchPattern> patterns_;
    QString locksProblem_;
    bool hasRead_ = false;
    bool loaded_ = false;
    QTimer ticker_;
    /// Updates are taken one at a time, so that a burst of them leaves room for painting and input.
    QList<client::Update> waiting_;
    QTimer taker_;
    std::unique_ptr<Worker> worker_;
};

} // namespace solocron::ui
