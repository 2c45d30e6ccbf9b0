#include "ui/dialogs/pause_dialog.h"

#include "base/error.h"
#include "schedule/duration.h"
#include "ui/widgets/basic/parts.h"

#include <QCheckBox>
#include <QComboBox>

namespace solocron::ui {
namespace {

/// A cancel of everything leaves the delayed runs that are not yet due.
QString offerToCancel(const QStringList& jobs) {
    return jobs.contains(client::everyJob) ? "Also &cancel running and queued runs"
                                           : "Also &cancel running, queued and delayed runs";
}

} // namespace

PauseDialog::PauseDialog(QWidget* parent, const QStringList& jobs,
                         std::function<void(const PauseRequest&)> proceed)
    : Dialog(parent, "Pause " + subjectOf(jobs), "Pause"), reason_(named(new QLineEdit, "reason")),
      length_(named(new QComboBox, "length")),
      cancel_(named(new QCheckBox(offerToCancel(jobs)), "cancelRuns")), proceed_(std::move(proceed)) {
    reason_->setPlaceholderText("For whoever wonders why it is not running");
    reason_->setMaxLength(300);
    length_->setEditable(true);
    length_->addItems({"Until resumed", "15m", "1h", "4h", "12h", "1d", "7d"});
    length_->setToolTip("Choose a length, or type one such as 1h30m");
    QFormLayout* form = newForm();
    form->addRow("&Reason", reason_);
    form->addRow("&For", length_);
    form->addRow("", cancel_);
    body_->addWidget(mutedLabel("Firings that fall within a pause are skipped, and never caught up."));
    body_->addLayout(form);
    reason_->setFocus();
}

void PauseDialog::submit() {
    const QString typed = length_->currentText().trimmed();
    const bool endless = typed.isEmpty() || typed == length_->itemText(0);
    const std::optional<Duration> length = endless ? std::nullopt : std::optional(parseDuration(typed));
    if (length == 0ms) {
        throw InputError("A pause must last longer than that.");
    }
    proceed_({reason_->text().trimmed(), length, cancel_->isChecked()});
}

} // namespace solocron::ui
