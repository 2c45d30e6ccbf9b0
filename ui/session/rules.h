#pragma once

#include "job/run.h"

#include <QStringList>

#include <vector>

namespace solocron::ui {

class Session;

enum class Operation {
    Trigger,
    TriggerWith,
    Rerun,
    Cancel,
    Pause,
    Resume,
    Backfill,
    Forget,
    PauseAll,
    ResumeAll,
    Drain,
    Undrain,
    ForgetNode,
    Release,
    NewJob,
    EditJob,
    DuplicateJob,
    DeleteJob,
    OpenJobFile,
};

/// What an operation is asked of.
struct Selection {
    QStringList jobs;
    /// Where one run is chosen, Cancel, Run again and Backfill mean that run.
    std::optional<Run> run;
    /// With jobs, Cancel means their runs on this node.
    QString node;
    /// A key of the LocksModel. Cancel means the runs that hold it.
    QString lock;
};

struct Ruling {
    /// Why it is not allowed, as a sentence; empty if it is.
    QString refusal;
    /// Those of the selected jobs that it applies to.
    QStringList jobs;
    /// Where it applies to these runs alone.
    std::vector<Run> runs;
    /// False if no selection would allow it on this connection, so that menus leave it out.
    bool isOffered = true;

    bool allows() const { return refusal.isEmpty(); }
};

/// The one place that decides whether an operation is allowed, for every button, menu and key.
Ruling rulingOn(Operation operation, Session& session, const Selection& selection);

} // namespace solocron::ui
