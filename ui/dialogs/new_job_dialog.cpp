#include "ui/dialogs/new_job_dialog.h"

#include "base/log.h"
#include "base/text.h"
#include "job/files/job_file.h"
#include "job/files/job_writer.h"
#include "schedule/zone.h"
#include "ui/models/words.h"
#include "ui/session/job_folder.h"
#include "ui/session/session.h"
#include "ui/theme/theme.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QIntValidator>

namespace solocron::ui {
namespace {

QLineEdit* jobField(const char* name, const QString& placeholder) {
    auto* field = named(new QLineEdit, name);
    field->setPlaceholderText(placeholder);
    return field;
}

/// The first choice is the key's default.
QComboBox* jobChoice(const char* name, std::initializer_list<std::pair<const char*, QString>> choices) {
    auto* box = named(new QComboBox, name);
    for (const auto& [text, value] : choices) {
        box->addItem(text, value);
    }
    return box;
}

QString writableFolder(const Session& session) {
    return session.target().readOnly ? QString() : session.target().jobsFolder;
}

QStringList zoneChoices() {
    QStringList zones{"UTC"};
    try {
        zones.prepend(hostZoneName());
    } catch (const Error& error) {
        log::warning(error.message());
    }
    zones.removeDuplicates();
    return zones;
}

} // namespace

NewJobDialog::NewJobDialog(QWidget* parent, Session& session)
    : Dialog(parent, "New job", writableFolder(session).isEmpty() ? "Copy TOML" : "Create job"),
      session_(session), folder_(writableFolder(session)), name_(jobField("name", "nightly-report")),
      command_(jobField("command", "A line for /bin/sh")),
      schedule_(jobField("schedule", "30 2 * * *   or   @every 90s")), zone_(named(new QComboBox, "zone")),
      overlap_(jobChoice("overlap", {{"Skip the firing", ""},
                                     {"Queue it", "queue"},
                                     {"Replace the run", "replace"},
                                     {"Run both", "allow"}})),
      runOn_(jobChoice("runOn", {{"One node", ""}, {"Every node", "all"}})),
      timeout_(jobField("timeout", "None, or such as 20m")), retries_(jobField("retries", "0")),
      description_(jobField("description", {})), words_(named(wrappedLabel(), "words")),
      firings_(named(mutedLabel(), "firings")), toml_(named(codeView(), "toml", "The job file")) {
    QLabel* destination =
        wrappedLabel(folder_.isEmpty() ? "Nodes run only what is in their own files. Deploy this TOML to "
                                         "their jobs folder, and they pick it up."
                                       : "The job becomes a file in " + folder_);
    destination->setProperty("muted", true);
    auto* halves = new QHBoxLayout;
    halves->setSpacing(22);
    halves->addLayout(createForm(), 1);
    halves->addLayout(createPreview(), 1);
    body_->addWidget(destination);
    body_->addLayout(halves, 1);
    for (const QLineEdit* field : findChildren<QLineEdit*>()) {
        connect(field, &QLineEdit::textChanged, this, &NewJobDialog::preview);
    }
    for (const QComboBox* box : {overlap_, runOn_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &NewJobDialog::preview);
    }
    resize(820, 500);
    name_->setFocus();
    preview();
}

QFormLayout* NewJobDialog::createForm() {
    zone_->setEditable(true);
    zone_->addItems(zoneChoices());
    retries_->setValidator(new QIntValidator(0, 999, this));
    QFormLayout* form = newForm();
    form->addRow("&Name", name_);
    form->addRow("&Command", command_);
    form->addRow("&Schedule", schedule_);
    form->addRow("&Zone", zone_);
    form->addRow("Run &on", runOn_);
    form->addRow("&If still running", overlap_);
    form->addRow("&Timeout", timeout_);
    form->addRow("&Retries", retries_);
    form->addRow("&Description", description_);
    return form;
}

QLayout* NewJobDialog::createPreview() {
    words_->setFont(scaledFont(font(), 1, true));
    firings_->setAlignment(Qt::AlignTop);
    firings_->setMinimumHeight(5 * fontMetrics().lineSpacing() + 8);
    auto* column = new QVBoxLayout;
    column->setSpacing(6);
    column->addWidget(captionLabel("When it runs"));
    column->addWidget(words_);
    column->addWidget(firings_);
    column->addWidget(captionLabel("Job file"));
    column->addWidget(toml_, 1);
    return column;
}

QJsonObject NewJobDialog::keys() const {
    const QString schedule = schedule_->text().trimmed();
    const std::pair<const char*, QString> texts[] = {
        {"description", description_->text().trimmed()},
        {"schedule", schedule},
        {"zone", schedule.isEmpty() ? QString() : zone_->currentText().trimmed()},
        {"command", command_->text().trimmed()},
        {"run_on", runOn_->currentData().toString()},
        {"overlap", overlap_->currentData().toString()},
        {"timeout", timeout_->text().trimmed()}};
    QJsonObject keys;
    for (const auto& [key, text] : texts) {
        if (!text.isEmpty()) {
            keys.insert(key, text);
        }
    }
    if (const int retries = retries_->text().toInt(); retries > 0) {
        keys.insert("retries", retries);
    }
    return keys;
}

void NewJobDialog::preview() {
    const QString name = name_->text().trimmed();
    toml_->setPlainText(jobToToml(name.isEmpty() ? name_->placeholderText() : name, keys()));
    notice_->clear();
    previewSchedule();
}

void NewJobDialog::previewSchedule() {
    firings_->clear();
    if (schedule_->text().trimmed().isEmpty()) {
        words_->setText("Only when triggered");
        return;
    }
    try {
        const QString zone = zone_->currentText().trimmed();
        const auto schedule = Schedule::parse(schedule_->text(), {}, zone.isEmpty() ? "UTC" : zone);
        const Instant now = session_.isConnected() ? session_.clock().now() : wallClock();
        QStringList lines;
        for (auto firing = schedule.next(now); firing && lines.size() < 5; firing = schedule.next(*firing)) {
            lines.append(fullTimeText(*firing));
        }
        words_->setText(schedule.describe());
        const QString otherwise = schedule.fixedDelay() ? "The first run comes at once." : "It never fires.";
        firings_->setText(lines.isEmpty() ? otherwise : lines.join('\n'));
        notice_->say({Glyph::Alert, Tone::Warning}, capitalised(schedule.warnings().join(' ')));
    } catch (const InputError& error) {
        words_->setText(oneLine(capitalised(error.message())));
    }
}

void NewJobDialog::validate() const {
    const QString name = name_->text().trimmed();
    if (name.isEmpty() || command_->text().trimmed().isEmpty()) {
        throw InputError("A job needs a name and a command.");
    }
    const client::JobStatus* existing = session_.jobs().find(name);
    if (existing != nullptr && existing->state != client::JobState::Retired) {
        throw InputError("There is already a job named " + name + '.');
    }
    parseJobs(toml_->toPlainText(), name + ".toml");
}

void NewJobDialog::submit() {
    validate();
    if (folder_.isEmpty()) {
        QGuiApplication::clipboard()->setText(toml_->toPlainText());
        Q_EMIT copied();
    } else {
        const QString name = name_->text().trimmed();
        Q_EMIT written(name, addJobFile(folder_, name, toml_->toPlainText()));
    }
}

} // namespace solocron::ui
