#pragma once

#include "job/run.h"

#include <QAction>

namespace solocron::ui {

class Session;

/// What the actions apply to.
struct Selection {
    QStringList jobs;
    /// Where one run is chosen, Cancel means that run alone.
    std::optional<Run> run;
    QString node;
    /// A key of the LocksModel.
    QString lock;
};

/// The one QAction of each operation, shared by the menus, the toolbar and the pages.
class Actions {
public:
    /// The window owns them, and their shortcuts work anywhere in it.
    explicit Actions(QWidget* window);

    /// Enables those that apply. The tooltip of each of the others says why it does not.
    void update(Session& session, const Selection& selection) const;

    QList<QAction*> forJobs() const { return {trigger, cancel, pause, resume, backfill, forget}; }

    QAction* trigger;
    QAction* cancel;
    QAction* pause;
    QAction* resume;
    QAction* backfill;
    QAction* forget;
    QAction* pauseAll;
    QAction* resumeAll;
    QAction* drain;
    QAction* undrain;
    QAction* release;
    QAction* newJob;
};

} // namespace solocron::ui
