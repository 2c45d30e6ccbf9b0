#pragma once

#include "ui/dialogs/pause_dialog.h"
#include "ui/pages/frame/actions.h"
#include "ui/session/session.h"
#include "ui/window/job_file_actions.h"

namespace solocron::ui {

/// Carries out the actions: asks what must be asked, calls Redis, and reports what came of it.
class Operations : public QObject {
    Q_OBJECT

public:
    Operations(QWidget* window, Session& session, const Actions& actions,
               std::function<Selection()> selection);

Q_SIGNALS:
    void reported(solocron::ui::Tone tone, const QString& text);
    void jobCreated(const QString& job);

private:
    /// Asks for the ruling again, since a button may be a moment out of date.
    void start(Operation operation, const Selection& selection);
    /// Makes the call if changes are still allowed. Its Task gives a Report.
    template <typename Call>
    void perform(Call call);

    void trigger(const QStringList& jobs);
    void triggerWithForm(const client::JobStatus& job, bool isForLater);
    void rerun(const client::JobStatus& job, const std::optional<Run>& run);
    void cancel(const Ruling& ruling);
    void pause(const QStringList& jobs);
    void resume(const QStringList& jobs);
    void backfill(const client::JobStatus& job, const std::optional<Run>& run);
    void forget(const QString& job);
    void setDrained(const QString& node, bool drained);
    void forgetNode(const QString& node);
    void release(const client::LockStatus& lock);

    QWidget* window_;
    Session& session_;
    JobFileActions files_;
    /// The records that were run again from this window. A second time, as by a double click, asks first.
    QSet<QString> repeated_;
};

} // namespace solocron::ui
