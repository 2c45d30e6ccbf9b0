#include "ui/dialogs/backfill_dialog.h"

#include "ui/models/text/words.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"

#include <QPushButton>

namespace solocron::ui {

BackfillDialog::BackfillDialog(QWidget* parent, const QString& job, Schedule schedule, Instant from,
                               Instant now, Proceed proceed)
    : Dialog(parent, "Backfill " + job, "Backfill"), schedule_(std::move(schedule)),
      from_(named(timeField(from), "from")), to_(named(timeField(now), "to")), proceed_(std::move(proceed)) {
    QFormLayout* form = newForm();
    form->addRow("&From", from_);
    form->addRow("&To", to_);
    body_->addWidget(mutedLabel("Past firings run in order, whether or not they have run before."));
    body_->addLayout(form);
    for (QDateTimeEdit* field : {from_, to_}) {
        field->setMaximumDateTime(shownTime(now));
        connect(field, &QDateTimeEdit::dateTimeChanged, this, &BackfillDialog::preview);
    }
    preview();
}

void BackfillDialog::preview() {
    const auto stretch = schedule_.between(instantIn(*from_), instantIn(*to_));
    acceptButton_->setEnabled(stretch.has_value());
    notice_->say({Glyph::Clock, stretch ? Tone::Busy : Tone::Warning},
                 stretch ? countText(stretch->count, "firing") + ", from " + fullTimeText(stretch->first)
                         : "No firing falls between these times.");
}

void BackfillDialog::submit() {
    proceed_(instantIn(*from_), instantIn(*to_));
}

} // namespace solocron::ui
