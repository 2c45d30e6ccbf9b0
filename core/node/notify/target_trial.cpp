#include "node/notify/target_trial.h"

#include "base/error.h"
#include "node/notify/courier.h"
#include "schedule/wording.h"

#include <QEventLoop>
#include <QHash>
#include <QSysInfo>

namespace solocron::node {
namespace {

/// Its job has a name that no real one can have, so that a test never joins or resolves a real incident.
Notice testNotice(const NotifySpec& target, const QString& user) {
    const Instant now = wallClock();
    return {.id = QString::number(epochMs(now) * 1000),
            .event = "test",
            .at = now,
            .space = "default",
            .job = "check --send-test",
            .reason = "alerts of " + user + " will arrive here, as this one did from " +
                      QSysInfo::machineHostName(),
            .output = target.tail > 0 ? "The last lines of a run's output will appear here." : ""};
}

class TargetTrials {
public:
    void add(const QList<NotifySpec>& targets, const Job* job) {
        const QString user = job != nullptr ? job->name : "[cluster]";
        for (qsizetype index = 0; index < targets.size(); ++index) {
            const QString address = addressOf(targets[index]);
            if (!places_.contains(address)) {
                const QString label = labelOf(job != nullptr ? "notify" : "cluster.notify", targets, index);
                places_.insert(address, trials_.size());
                trials_.push_back({label});
                messages_.push_back(compose(targets[index], job, label));
            }
            trials_[places_[address]].users += user;
        }
    }

    std::vector<TargetTrial> run() {
        constexpr size_t mostAtOnce = 20;
        while (sent_ < std::min(messages_.size(), mostAtOnce)) {
            sendNext();
        }
        if (answered_ < messages_.size()) {
            loop_.exec();
        }
        return trials_;
    }

private:
    static Message compose(const NotifySpec& target, const Job* job, const QString& label) {
        try {
            return messageFor(target, testNotice(target, job != nullptr ? job->name : "the cluster"), job);
        } catch (const Error& error) {
            const QString owner = job != nullptr ? "job " + inQuotes(job->name) + ": " : QString();
            throw InputError(owner + label + ": " + error.message() + "; nothing was sent");
        }
    }

    void sendNext() {
        const size_t index = sent_++;
        courier_.send(messages_[index], [this, index](const store::Attempt& attempt) {
            trials_[index].error = attempt.error;
            if (++answered_ == messages_.size()) {
                loop_.quit();
            } else if (sent_ < messages_.size()) {
                sendNext();
            }
        });
    }

    QHash<QString, size_t> places_;
    std::vector<TargetTrial> trials_;
    std::vector<Message> messages_;
    size_t sent_ = 0;
    size_t answered_ = 0;
    QEventLoop loop_;
    Courier courier_;
};

} // namespace

std::vector<TargetTrial> tryTargets(const JobSet& set) {
    TargetTrials trials;
    trials.add(set.clusterNotify, nullptr);
    for (const JobPtr& job : set.jobs) {
        trials.add(job->notify, job.get());
    }
    return trials.run();
}

} // namespace solocron::node
