#include "ui/dialogs/trigger_dialog.h"

#include "job/parameters.h"
#include "schedule/duration.h"
#include "ui/models/text/words.h"
#include "ui/widgets/basic/parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QScrollArea>

namespace solocron::ui {
namespace {

/// Nothing while no choice is made.
std::optional<QString> valueIn(const QWidget& field) {
    if (const auto* choices = qobject_cast<const QComboBox*>(&field)) {
        return choices->currentIndex() < 0 ? std::nullopt : std::optional(choices->currentData().toString());
    }
    return static_cast<const QLineEdit&>(field).text();
}

QWidget* newFieldFor(const Parameter& parameter) {
    if (parameter.choices.isEmpty()) {
        auto* line = new QLineEdit(parameter.defaultValue.value_or(QString()));
        line->setPlaceholderText(dotted(
            {parameter.defaultValue ? "" : "required", oneLine(parameter.pattern.value_or(QString()), 60)}));
        return line;
    }
    auto* choices = new QComboBox;
    choices->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choices->setPlaceholderText("required");
    for (const QString& choice : parameter.choices) {
        choices->addItem(oneLine(choice, 80), choice);
    }
    choices->setCurrentIndex(parameter.defaultValue ? choices->findData(*parameter.defaultValue) : -1);
    return choices;
}

} // namespace

TriggerDialog::TriggerDialog(QWidget* parent, const client::JobStatus& job, const Clock& clock,
                             bool isForLater, Proceed proceed)
    : Dialog(parent, "Trigger " + job.name, "Trigger"), job_(job.definition), clock_(clock),
      when_(named(new QComboBox, "when", "When")),
      delay_(named(new QLineEdit("1h"), "delay", "Length of the wait")),
      time_(named(timeField(clock.now() + 1h), "time", "Time of the start")),
      key_(named(new QLineEdit, "key", "Key")),
      force_(named(new QCheckBox("Run it in spite of the &pause"), "force")), isPaused_(job.pause),
      proceed_(std::move(proceed)) {
    auto* content = new QWidget;
    QFormLayout* form = newForm(content);
    form->setContentsMargins({});
    for (const Parameter& parameter : job_->params) {
        addParameter(*form, parameter);
    }
    addTiming(*form);
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    area->setMinimumHeight(std::min(content->sizeHint().height(), 300));
    body_->addWidget(area);
    when_->setCurrentIndex(isForLater ? In : Now);
    (fields_.isEmpty() ? when_ : fields_[job_->params.front().name])->setFocus();
}

void TriggerDialog::addParameter(QFormLayout& form, const Parameter& parameter) {
    QWidget* field = named(newFieldFor(parameter), qPrintable("param." + parameter.name), parameter.name);
    fields_.insert(parameter.name, field);
    form.addRow(plainLabel(oneLine(parameter.name, 24)), field);
    if (!parameter.description.isEmpty()) {
        field->setAccessibleDescription(parameter.description);
        QLabel* description = mutedLabel(oneLine(parameter.description, 200));
        description->setMinimumWidth(40);
        form.addRow(nullptr, description);
    }
}

void TriggerDialog::addTiming(QFormLayout& form) {
    when_->addItems({"Now", "In", "At"});
    delay_->setPlaceholderText("such as 1h30m");
    key_->setPlaceholderText("Optional. While a run has this key, no other is queued");
    form.addRow(plainLabel("When"), rowOf({when_, delay_, time_, nullptr}));
    form.addRow(plainLabel("Key"), key_);
    form.addRow(nullptr, force_);
    force_->setVisible(isPaused_);
    const auto showFields = [this] {
        delay_->setVisible(when_->currentIndex() == In);
        time_->setVisible(when_->currentIndex() == At);
    };
    connect(when_, &QComboBox::currentIndexChanged, this, showFields);
    showFields();
}

/// Defaults are left out, so that the run is a plain trigger if nothing was changed.
Demand TriggerDialog::demand() const {
    Demand demand{.force = force_->isChecked()};
    for (const Parameter& parameter : job_->params) {
        const std::optional<QString> value = valueIn(*fields_[parameter.name]);
        if (value && *value != parameter.defaultValue.value_or(QString())) {
            demand.params.insert(parameter.name, *value);
        }
    }
    if (when_->currentIndex() == In) {
        demand.in = parseDuration(delay_->text().trimmed());
    } else if (when_->currentIndex() == At) {
        demand.at = instantIn(*time_);
    }
    if (!key_->text().isEmpty()) {
        demand.key = key_->text();
    }
    return demand;
}

void TriggerDialog::submit() {
    try {
        const Demand checked = checkedDemand(*job_, demand());
        if (checked.at && *checked.at < clock_.now()) {
            throw InputError("That time has passed. Choose Now to run it at once.");
        }
        if (isPaused_ && !checked.force && when_->currentIndex() == Now) {
            throw InputError("The job is paused. Tick the box to run it now all the same.");
        }
        proceed_(checked);
    } catch (const FieldError& error) {
        if (QWidget* field = fields_.value(error.field().section('.', 1))) {
            field->setFocus();
        }
        throw;
    }
}

} // namespace solocron::ui
