#include "ui/dialogs/job/job_dialog.h"

#include "base/log.h"
#include "base/text.h"
#include "job/files/job_file.h"
#include "job/files/job_writer.h"
#include "job/keys/definition.h"
#include "schedule/zone.h"
#include "ui/dialogs/job/job_form.h"
#include "ui/dialogs/job/schedule_preview.h"
#include "ui/session/session.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"

#include <QClipboard>
#include <QGuiApplication>

namespace solocron::ui {
namespace {

using JobPurpose = JobDialog::Purpose;

QString writableFolder(const Session& session) {
    return session.target().readOnly ? QString() : session.target().jobsFolder;
}

QString jobHeading(JobPurpose purpose, const QString& name) {
    return purpose == JobPurpose::New ? "New job"
                                      : (purpose == JobPurpose::Edit ? "Edit " : "Duplicate ") + name;
}

QString jobAcceptText(JobPurpose purpose, const Session& session) {
    if (purpose == JobPurpose::New && writableFolder(session).isEmpty()) {
        return "Copy TOML";
    }
    return purpose == JobPurpose::Edit ? "Save" : "Create job";
}

QJsonObject keysOfNewJob() {
    try {
        return {{"zone", hostZoneName()}};
    } catch (const Error& error) {
        log::warning(error.message());
        return {{"zone", "UTC"}};
    }
}

/// Makes in `own` the changes that lead from `before` to `after`, and no others.
QJsonObject withChanges(QJsonObject own, const QJsonObject& before, const QJsonObject& after) {
    for (const QString& key : before.keys() + after.keys()) {
        if (before[key] != after[key]) {
            const bool areTables = before[key].isObject() && after[key].isObject();
            own.insert(key, areTables ? withChanges(own.value(key).toObject(), before[key].toObject(),
                                                    after[key].toObject())
                                      : after[key]);
        }
    }
    return own;
}

/// A job can drop a default, but not one member of a default's table.
void refuseInheritedRemovals(const QString& path, const QJsonObject& before, const QJsonObject& after,
                             const QJsonObject& defaults) {
    for (const QString& key : before.keys()) {
        if (!path.isEmpty() && !after.contains(key) && defaults.contains(key)) {
            throw InputError(path + key +
                             " comes from the file's [defaults]. Give it another value, or remove it there.");
        }
        if (after[key].isObject()) {
            refuseInheritedRemovals(path + key + '.', before[key].toObject(), after[key].toObject(),
                                    defaults[key].toObject());
        }
    }
}

} // namespace

JobDialog::JobDialog(QWidget* parent, Session& session, Purpose purpose, LocalJob original)
    : Dialog(parent, jobHeading(purpose, original.name), jobAcceptText(purpose, session)), session_(session),
      purpose_(purpose), original_(std::move(original)), folder_(writableFolder(session)),
      form_(new JobForm(original_.name + (purpose == Purpose::Duplicate ? "-copy" : ""),
                        purpose == Purpose::New
                            ? keysOfNewJob()
                            : withDefaults(original_.written.keys, original_.written.defaults))),
      schedule_(new SchedulePreview), toml_(named(codeView(), "toml", "The job file")) {
    auto* right = new QVBoxLayout;
    right->setSpacing(6);
    right->addWidget(schedule_);
    right->addWidget(captionLabel("Job file"));
    right->addWidget(toml_, 1);
    auto* halves = new QHBoxLayout;
    halves->setSpacing(22);
    halves->addWidget(form_, 11);
    halves->addLayout(right, 9);
    body_->addWidget(mutedLabel(destinationText()));
    body_->addLayout(halves, 1);
    connect(form_, &JobForm::edited, this, &JobDialog::preview);
    resize(840, 480);
    // History goes by name, so a renamed job would be a new one.
    form_->nameField().setEnabled(purpose != Purpose::Edit);
    (purpose == Purpose::Edit ? form_->findChild<QWidget*>("command") : &form_->nameField())->setFocus();
    preview();
}

QString JobDialog::destinationText() const {
    if (purpose_ != Purpose::New) {
        return "Saved in " + original_.path;
    }
    return folder_.isEmpty() ? "Nodes run only what is in their own files. Deploy this TOML to their jobs "
                               "folder, and they pick it up."
                             : "The job becomes a file in " + folder_;
}

QString JobDialog::name() const {
    return form_->nameField().text().trimmed();
}

QJsonObject JobDialog::edited(const WrittenJob& job) const {
    const QJsonObject before = withDefaults(original_.written.keys, original_.written.defaults);
    const QJsonObject after = form_->keys();
    refuseInheritedRemovals({}, before, after, job.defaults);
    QJsonObject own = withChanges(job.keys, before, after);
    for (const QString& key : withDefaults(own, job.defaults).keys()) {
        if (before.contains(key) && !after.contains(key)) {
            own.insert(key, false);
        }
    }
    return own;
}

void JobDialog::preview() {
    try {
        const QJsonObject own = edited(original_.written);
        toml_->setPlainText(jobToToml(name().isEmpty() ? form_->nameField().placeholderText() : name(), own));
        const Instant now = session_.isConnected() ? session_.clock().now() : wallClock();
        const QStringList warnings =
            schedule_->preview(name(), withDefaults(own, original_.written.defaults), now);
        notice_->say({Glyph::Alert, Tone::Warning}, capitalised(warnings.join(' ')));
    } catch (const InputError& error) {
        showProblem(error.message());
    }
}

void JobDialog::checkNameIsFree() const {
    const client::JobStatus* existing = session_.jobs().find(name());
    bool isTaken = existing != nullptr && existing->state != client::JobState::Retired;
    if (purpose_ == Purpose::Duplicate) {
        isTaken |= std::ranges::count(loadJobs({original_.path}).jobs, name(), &Job::name) > 0;
    }
    if (isTaken) {
        throw InputError("There is already a job named " + name() + '.');
    }
}

void JobDialog::submit() {
    const QJsonObject keys = form_->keys();
    if (name().isEmpty() || (!keys.contains("command") && !keys.contains("http"))) {
        throw InputError("A job needs a name, and a command or a URL.");
    }
    const QStringList sources = session_.target().jobSources();
    if (purpose_ == Purpose::Edit) {
        // Read again, to keep what an editor has changed meanwhile.
        const LocalJob present = findLocalJob(sources, name());
        writeLocalJob(sources, present.path, name(), edited(present.written));
        Q_EMIT written(name(), present.path);
        return;
    }
    checkNameIsFree();
    const QJsonObject own = edited(original_.written);
    if (purpose_ == Purpose::Duplicate) {
        writeLocalJob(sources, original_.path, name(), own);
        Q_EMIT written(name(), original_.path);
    } else if (folder_.isEmpty()) {
        parseJobs(jobToToml(name(), own), name() + ".toml");
        QGuiApplication::clipboard()->setText(jobToToml(name(), own));
        Q_EMIT copied();
    } else {
        Q_EMIT written(name(), addJobFile(sources, folder_, name(), jobToToml(name(), own)));
    }
}

} // namespace solocron::ui
