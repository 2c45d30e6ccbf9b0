#include "faults/harness/ailments.h"

#include "client/console.h"
#include "store/named_lock.h"

#include <QFile>

#include <thread>

namespace solocron::faults {
namespace {

/// The longest of health's bounds is that for a firing that nobody claims. Other faults can cause that.
constexpr Duration healthBound = 45s;
constexpr Duration ailmentPoll = 250ms;
constexpr const char* ailingKey = "{default}ailing";

struct Course {
    const char* name;
    const char* job;
    Health shownAs;
};

constexpr std::array<Course, 3> courses{{{"hang", "ailing-hang", Health::Stuck},
                                         {"lock", "ailing-lock", Health::Stuck},
                                         {"parent", "ailing-child", Health::Blocked}}};

bool hasAilments(const Plan& plan) {
    return plan.uses("ailment") && plan.releases != Releases::Last && plan.sought.isEmpty();
}

class Patient {
public:
    Patient(Stage& stage, Ailment ailment, const QString& url)
        : stage_(stage), ailment_(ailment), course_(courses.at(size_t(ailment))), console_({{.url = url}}),
          redis_({.url = url}) {}

    void sufferAndRecover() {
        const Instant from = wallClock();
        if (!becomes(true)) {
            stage_.problem(QString("%1 had stopped running, and was not shown as %2")
                               .arg(course_.job, nameOf(course_.shownAs)));
        }
        if (!becomes(false)) {
            stage_.problem(QString("%1 was mended, and was not shown as ok").arg(course_.job));
        }
        stage_.note({"fault", QString("ailment_") + course_.name, course_.job, from, wallClock()});
    }

private:
    /// Again and again, since a loss of data can take the key away or bring it back.
    void keep(bool isIll) {
        if (ailment_ != Ailment::Lock) {
            isIll ? stage_.write(course_.job, {}) : void(QFile::remove(stage_.path(course_.job)));
        } else if (isIll) {
            blockOn(redis_.call({.arguments = {"SET", ailingKey, "left", "NX"}, .key = ailingKey}));
        } else {
            blockOn(store::unlock(&redis_, ailingKey, {}, "left"));
        }
    }

    /// The bound begins anew when Redis is away or forgets, or another fault ends the hung run. Time for
    /// which other faults make the job unwell does not count.
    bool becomes(bool isIll) {
        Duration wrongFor{};
        for (QByteArray scene; wrongFor < healthBound; std::this_thread::sleep_for(ailmentPoll)) {
            try {
                keep(isIll);
                const client::JobStatus job = blockOn(console_.job(course_.job));
                // A follower whose last run was lost is failing, which comes before blocked.
                const bool isHidden = isIll && ailment_ == Ailment::Parent && job.failing;
                if (isHidden || job.health == (isIll ? course_.shownAs : Health::Ok)) {
                    return true;
                }
                const bool hangs = isIll && ailment_ == Ailment::Hang && !job.running.empty();
                const QByteArray now = blockOn(console_.epoch()) + (hangs ? job.running[0].id.toUtf8() : "");
                const bool counts = !stage_.wait(0ms) || job.health == (isIll ? Health::Ok : course_.shownAs);
                wrongFor = std::exchange(scene, now) != now || stage_.isClockBehind ? 0ms : wrongFor;
                wrongFor += counts ? ailmentPoll : 0ms;
            } catch (const Error&) {
                wrongFor = stage_.wait(0ms) ? 0ms : wrongFor + ailmentPoll;
            }
        }
        return false;
    }

    Stage& stage_;
    Ailment ailment_;
    Course course_;
    client::Console console_;
    redis::Client redis_;
};

} // namespace

QString ailingJobs(const Stage& stage) {
    if (!hasAilments(stage.plan)) {
        return {};
    }
    return QString(R"(
[jobs.ailing-hang]
schedule = '@every 500ms'
lease = '3s'
# A run that hung ends as a failure. As a success it would triple the time that the next may take.
command = 'status=0; while [ -e %1ailing-hang ]; do sleep 0.2; status=1; done; exit $status'

[jobs.ailing-lock]
schedule = '@every 500ms'
lease = '3s'
lock = { key = '%2' }
command = ['true']

[jobs.ailing-parent]
schedule = '@every 500ms'
lease = '3s'
command = ['test', '!', '-e', '%1ailing-child']

[jobs.ailing-child]
after = ['ailing-parent']
lease = '3s'
command = ['true']
)")
        .arg(stage.path(), ailingKey);
}

void ail(Stage& stage, Ailment ailment, const QString& url) {
    // The last release's records do not say that a lock had no expiry.
    const bool isHidden = ailment == Ailment::Lock && stage.plan.releases == Releases::Mixed;
    if (!hasAilments(stage.plan) || isHidden) {
        return;
    }
    Lane lane(stage, "ailments", 900 + int(ailment));
    Patient patient(stage, ailment, url);
    while (stage.wait(lane.between(1s, 3s))) {
        patient.sufferAndRecover();
    }
}

} // namespace solocron::faults
