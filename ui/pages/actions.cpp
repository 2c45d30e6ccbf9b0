#include "ui/pages/actions.h"

#include "ui/models/words.h"
#include "ui/session/session.h"
#include "ui/theme/glyphs.h"

#include <QWidget>

namespace solocron::ui {
namespace {

using client::JobState;
using client::JobStatus;

struct ActionText {
    const char* name;
    const char* text;
    const char* shortcut;
    const char* purpose;
};

QAction* newAction(QWidget* window, Glyph glyph, const ActionText& words) {
    auto* action = new QAction(iconOf(glyph), words.text, window);
    action->setObjectName(words.name);
    action->setIconText(action->text().remove('&').remove("…"));
    action->setShortcut(QKeySequence(words.shortcut));
    action->setAutoRepeat(false);
    action->setData(dotted({words.purpose, action->shortcut().toString(QKeySequence::NativeText)}));
    window->addAction(action);
    return action;
}

/// `refusal` comes before what the action itself `needs`.
void offer(QAction* action, const QString& refusal, bool applies, const char* needs) {
    action->setEnabled(refusal.isEmpty() && applies);
    action->setToolTip(plainTip(!refusal.isEmpty() ? refusal : applies ? action->data().toString() : needs));
}

bool hasOwnPause(const JobStatus& job) {
    return job.pause && !job.pause->wholeNamespace;
}

void offerJobActions(const Actions& actions, Session& session, const Selection& selection) {
    const auto any = [&](auto test) {
        return std::ranges::any_of(selection.jobs, [&](const QString& name) {
            const JobStatus* job = session.jobs().find(name);
            return job != nullptr && test(*job);
        });
    };
    const auto inUse = [](const JobStatus& job) { return job.state != JobState::Retired; };
    const auto busy = [](const JobStatus& job) { return !job.running.empty() || job.queued > 0; };
    const auto pausable = [&](const JobStatus& job) { return inUse(job) && !hasOwnPause(job); };
    const auto scheduled = [&](const JobStatus& job) {
        return inUse(job) && !job.schedule.isEmpty() && !job.definition->schedule.fixedDelay();
    };
    const auto abandoned = [&](const JobStatus& job) { return !inUse(job) || job.eligibleNodes == 0; };
    const QString refusal = session.refusal();
    const bool one = selection.jobs.size() == 1;
    offer(actions.trigger, refusal, any(inUse), "Select a job to run now.");
    offer(actions.cancel, refusal, selection.run ? !client::isFinal(selection.run->outcome) : any(busy),
          "Select something that is running or queued.");
    offer(actions.pause, refusal, any(pausable), "Select a job that is not paused.");
    offer(actions.resume, refusal, any(hasOwnPause), "Select a job that has a pause of its own.");
    offer(actions.backfill, refusal, one && any(scheduled), "Select one job that has a schedule.");
    offer(actions.forget, refusal, one && any(abandoned), "Select one retired or unserved job.");
}

} // namespace

Actions::Actions(QWidget* window)
    : trigger(newAction(window, Glyph::Play, {"trigger", "&Trigger", "Ctrl+T", "Run the job now"})),
      cancel(
          newAction(window, Glyph::Stop, {"cancel", "&Cancel…", "Ctrl+K", "Stop running and queued runs"})),
      pause(newAction(window, Glyph::Pause,
                      {"pause", "&Pause…", "Ctrl+P", "Skip the job's firings for a while"})),
      resume(newAction(window, Glyph::Resume, {"resume", "&Resume", "Ctrl+R", "End the job's pause"})),
      backfill(
          newAction(window, Glyph::Skip, {"backfill", "&Backfill…", "Ctrl+B", "Run past firings in order"})),
      forget(newAction(window, Glyph::Slash, {"forget", "&Forget…", "", "Delete the job's records"})),
      pauseAll(newAction(window, Glyph::PauseAll,
                         {"pauseAll", "Pause &everything…", "Ctrl+Shift+P", "Pause the whole namespace"})),
      resumeAll(newAction(
          window, Glyph::Resume,
          {"resumeAll", "Resume e&verything", "Ctrl+Shift+R", "End the pause of the whole namespace"})),
      drain(newAction(window, Glyph::Drain,
                      {"drain", "&Drain", "Ctrl+D", "Let the node finish its runs and take no more"})),
      undrain(newAction(window, Glyph::Server,
                        {"undrain", "&Undrain", "Ctrl+Shift+D", "Let the node take runs again"})),
      release(
          newAction(window, Glyph::Unlock,
                    {"release", "Release &lock…", "Ctrl+L", "Delete the key, if it still has this value"})),
      newJob(newAction(window, Glyph::Plus, {"newJob", "&New job…", "Ctrl+N", "Write a job file"})) {}

void Actions::update(Session& session, const Selection& selection) const {
    offerJobActions(*this, session, selection);
    const QString refusal = session.refusal();
    const bool paused = session.namespacePause().has_value();
    const client::NodeStatus* node = session.nodes().find(selection.node);
    offer(pauseAll, refusal, !paused && session.link().hasData,
          paused ? "Everything is paused." : "There are no jobs here.");
    offer(resumeAll, refusal, paused, "The namespace is not paused.");
    offer(drain, refusal, node != nullptr && !node->drained, "Select a node that is not drained.");
    offer(undrain, refusal, node != nullptr && node->drained, "Select a drained node.");
    const client::LockStatus* lock = session.locks().find(selection.lock);
    offer(release, refusal, lock != nullptr && !lock->group, "Select a lock.");
    offer(newJob, {}, session.isOpen(), "Connect first.");
}

} // namespace solocron::ui
