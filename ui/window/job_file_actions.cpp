#include "ui/window/job_file_actions.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QUrl>

namespace solocron::ui {

JobFileActions::JobFileActions(QWidget* window, Session& session) : window_(window), session_(session) {}

void JobFileActions::withFileOf(const QString& job, const std::function<void(const LocalJob&)>& work) {
    try {
        work(findLocalJob(session_.target().jobSources(), job));
    } catch (const Error& error) {
        Q_EMIT reported(Tone::Bad, error.message());
    }
}

void JobFileActions::showDialog(JobDialog::Purpose purpose, const LocalJob& original) {
    auto* dialog = new JobDialog(window_, session_, purpose, original);
    connect(dialog, &JobDialog::written, this, [this](const QString& job, const QString& path) {
        Q_EMIT reported(Tone::Good, "Wrote " + path);
        Q_EMIT written(job);
    });
    connect(dialog, &JobDialog::copied, this, [this] {
        Q_EMIT reported(Tone::Good, "Copied the job's TOML. Add it to the nodes' job files.");
    });
    dialog->open();
}

void JobFileActions::create() {
    showDialog(JobDialog::Purpose::New, {});
}

void JobFileActions::edit(const QString& job) {
    withFileOf(job, [this](const LocalJob& local) { showDialog(JobDialog::Purpose::Edit, local); });
}

void JobFileActions::duplicate(const QString& job) {
    withFileOf(job, [this](const LocalJob& local) { showDialog(JobDialog::Purpose::Duplicate, local); });
}

void JobFileActions::remove(const QString& job) {
    QStringList followers = session_.index().followersOf(job).values();
    followers.sort();
    const QString chain =
        followers.isEmpty()
            ? QString()
            : "\n\nThese wait for it, and would no longer follow: " + followers.mid(0, 10).join(", ") +
                  (followers.size() > 10 ? "…" : ".");
    const auto proceed = [this, job] {
        withFileOf(job, [this](const LocalJob& local) {
            deleteLocalJob(session_.target().jobSources(), local);
            Q_EMIT reported(Tone::Good, "Deleted " + local.name + " from " + local.path);
        });
    };
    withFileOf(job, [&](const LocalJob& local) {
        confirm(
            window_,
            {"Delete " + job + '?',
             "Its lines are removed from " + local.path + ". Its history stays until you forget it." + chain,
             "Delete"},
            proceed);
    });
}

void JobFileActions::openInEditor(const QString& job) {
    withFileOf(job, [](const LocalJob& local) {
        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(local.path).absoluteFilePath()))) {
            throw Error("The desktop has no program to open " + local.path + '.');
        }
    });
}

} // namespace solocron::ui
