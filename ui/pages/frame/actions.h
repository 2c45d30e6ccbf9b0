#pragma once

#include "ui/models/text/look.h"
#include "ui/session/rules.h"

#include <QAction>

#include <map>

namespace solocron::ui {

/// The one QAction of each operation, shared by the menus, the toolbar and the pages.
class Actions : public QObject {
    Q_OBJECT

public:
    /// The window owns the actions, and their shortcuts work anywhere in it.
    explicit Actions(QWidget* window);

    /// Enables those that are allowed. The tooltip of each of the others says why it is not.
    void update(Session& session, const Selection& selection) const;

    const std::map<Operation, QAction*>& all() const { return all_; }
    QList<QAction*> forJobs() const {
        return {trigger, triggerWith, rerun, cancel, pause, resume, backfill, forget};
    }
    QList<QAction*> forRuns() const { return {rerun, cancel, backfill}; }
    QList<QAction*> forJobFiles() const { return {editJob, duplicateJob, deleteJob, openJobFile}; }

Q_SIGNALS:
    /// From a button that has a subject of its own, whatever is selected.
    void requested(solocron::ui::Operation operation, const solocron::ui::Selection& subject) const;

private:
    struct Words {
        const char* name;
        const char* text;
        const char* shortcut;
        const char* purpose;
    };

    QAction* add(Operation operation, Glyph glyph, const Words& words);

    QWidget* window_;
    std::map<Operation, QAction*> all_;

public:
    QAction* const trigger =
        add(Operation::Trigger, Glyph::Play, {"trigger", "&Trigger", "Ctrl+T", "Run the job now"});
    QAction* const triggerWith =
        add(Operation::TriggerWith, Glyph::Clock,
            {"triggerWith", "Trigger &later…", "Ctrl+Shift+T", "Run the job at a time, or with a key"});
    QAction* const rerun =
        add(Operation::Rerun, Glyph::Again,
            {"rerun", "Run &again", "Ctrl+Shift+A", "Repeat this firing; the jobs after it follow"});
    QAction* const cancel = add(Operation::Cancel, Glyph::Stop,
                                {"cancel", "&Cancel…", "Ctrl+K", "Stop running and waiting runs"});
    QAction* const pause = add(Operation::Pause, Glyph::Pause,
                               {"pause", "&Pause…", "Ctrl+P", "Skip the job's firings for a while"});
    QAction* const resume =
        add(Operation::Resume, Glyph::Resume, {"resume", "&Resume", "Ctrl+R", "End the job's pause"});
    QAction* const backfill = add(Operation::Backfill, Glyph::Skip,
                                  {"backfill", "&Backfill…", "Ctrl+B", "Run past firings in order"});
    QAction* const forget =
        add(Operation::Forget, Glyph::Slash, {"forget", "&Forget…", "", "Delete the job's records"});
    QAction* const pauseAll =
        add(Operation::PauseAll, Glyph::PauseAll,
            {"pauseAll", "Pause &everything…", "Ctrl+Shift+P", "Pause the whole namespace"});
    QAction* const resumeAll =
        add(Operation::ResumeAll, Glyph::Resume,
            {"resumeAll", "Resume e&verything", "Ctrl+Shift+R", "End the pause of the whole namespace"});
    QAction* const drain =
        add(Operation::Drain, Glyph::Drain,
            {"drain", "&Drain", "Ctrl+D", "Let the node finish its runs and take no more"});
    QAction* const undrain = add(Operation::Undrain, Glyph::Server,
                                 {"undrain", "&Undrain", "Ctrl+Shift+D", "Let the node take runs again"});
    QAction* const forgetNode =
        add(Operation::ForgetNode, Glyph::Slash,
            {"forgetNode", "&Forget node…", "", "Remove a node that will not come back"});
    QAction* const release =
        add(Operation::Release, Glyph::Unlock,
            {"release", "Release &lock…", "Ctrl+L", "Delete the key, if it still has this value"});
    QAction* const newJob =
        add(Operation::NewJob, Glyph::Plus, {"newJob", "&New job…", "Ctrl+N", "Write a job file"});
    QAction* const editJob =
        add(Operation::EditJob, Glyph::None, {"editJob", "&Edit…", "Ctrl+E", "Change the job in its file"});
    QAction* const duplicateJob = add(Operation::DuplicateJob, Glyph::Copy,
                                      {"duplicateJob", "D&uplicate…", "", "Write a new job like this one"});
    QAction* const deleteJob =
        add(Operation::DeleteJob, Glyph::None, {"deleteJob", "&Delete…", "", "Remove the job from its file"});
    QAction* const openJobFile = add(Operation::OpenJobFile, Glyph::None,
                                     {"openJobFile", "&Open in editor", "", "Open the job's file"});
};

} // namespace solocron::ui
