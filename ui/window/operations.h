#pragma once

#include "ui/dialogs/pause_dialog.h"
#include "ui/pages/actions.h"
#include "ui/session/session.h"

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
    /// Makes the call if changes are still allowed. Its Task gives a Report.
    template <typename Call>
    void perform(Call call);

    void trigger();
    void cancel();
    void pause(const QStringList& jobs);
    void resume(const QStringList& jobs);
    void backfill();
    void forget();
    void setDrained(bool drained);
    void release();
    void newJob();
    QStringList selectedJobs(const std::function<bool(const client::JobStatus&)>& test) const;

    QWidget* window_;
    Session& session_;
    std::function<Selection()> selection_;
};

} // namespace solocron::ui
