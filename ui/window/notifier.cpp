#include "ui/window/notifier.h"

#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"

namespace solocron::ui {
namespace {

/// Some desktops render a notification's markup and others do not, so escaping would show on those.
QString withoutMarkup(const QString& text) {
    return oneLine(text, 200).replace('<', "‹").replace('>', "›").replace('&', "＆");
}

/// A deploy leaves jobs unserved for a moment, and a blocked job's cause is announced itself.
bool isBroken(const client::JobStatus& job) {
    return job.health == Health::Stuck || job.failing || job.overdue;
}

} // namespace

Notifier::Notifier(QObject* parent, Session& session)
    : QObject(parent), session_(session), tray_(applicationIcon()) {
    connect(&session, &Session::targetChanged, this,
            [this] { tray_.setToolTip(withoutMarkup(dotted({"Solocron", session_.target().name}))); });
    gatherer_.setSingleShot(true);
    gatherer_.setInterval(1s);
    connect(&gatherer_, &QTimer::timeout, this, &Notifier::announce);
    connect(&session, &Session::updateArrived, this, &Notifier::take);
    connect(&tray_, &QSystemTrayIcon::activated, this, [this] { Q_EMIT activated({}); });
    connect(&tray_, &QSystemTrayIcon::messageClicked, this, [this] { Q_EMIT activated(announced_); });
}

void Notifier::setEnabled(bool enabled) {
    enabled_ = enabled;
    tray_.setVisible(enabled && QSystemTrayIcon::isSystemTrayAvailable());
}

void Notifier::take(const client::Update& update) {
    for (const client::JobStatus& job : update.jobs) {
        const client::JobStatus* before = session_.jobs().find(job.name);
        const bool wasBroken = before != nullptr && isBroken(*before);
        if (enabled_ && session_.isLoaded() && isBroken(job) && !wasBroken) {
            broken_.append(job.name);
        }
    }
    if (!broken_.isEmpty() && !gatherer_.isActive()) {
        gatherer_.start();
    }
}

void Notifier::announce() {
    QStringList jobs = std::exchange(broken_, {});
    jobs.removeDuplicates();
    announced_ = jobs.first();
    const client::JobStatus* job = session_.jobs().find(announced_);
    if (job == nullptr) {
        return;
    }
    const QString fault = job->health == Health::Stuck ? "Stuck: " + job->healthReason
                          : job->failing
                              ? dotted({outcomeText(*job->last), job->last->node, reasonText(*job->last)})
                          : job->overdue ? "Overdue"
                                         : "It went wrong, and has recovered.";
    const QString title = withoutMarkup(jobs.size() == 1 ? announced_ + " needs attention"
                                                         : countText(jobs.size(), "job") + " need attention");
    const QString text =
        withoutMarkup(session_.target().name + ": " + (jobs.size() == 1 ? fault : jobs.mid(0, 8).join(", ")));
    tray_.showMessage(title, text, QSystemTrayIcon::Warning);
    Q_EMIT notified(title, text);
}

} // namespace solocron::ui
