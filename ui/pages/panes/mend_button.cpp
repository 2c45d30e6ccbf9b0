#include "ui/pages/panes/mend_button.h"

#include "ui/models/text/words.h"

namespace solocron::ui {

MendButton::MendButton(Session& session, const Actions& actions) : session_(session), actions_(actions) {
    setObjectName("mend");
    setAccessibleName("Mend it");
    hide();
    connect(this, &QPushButton::clicked, this,
            [this] { Q_EMIT actions_.requested(mend_->operation, Selection(mend_->subject)); });
}

void MendButton::offer(std::optional<Mend> mend) {
    setVisible(mend.has_value());
    if (!mend) {
        return;
    }
    mend_ = std::move(mend);
    const Ruling ruling = rulingOn(mend_->operation, session_, mend_->subject);
    setText(QString(mend_->label).replace('&', "&&"));
    setAccessibleName(mend_->label);
    // Forgetting gives up on a trouble, so it does not stand out as the thing to do.
    setDefault(mend_->operation != Operation::Forget && mend_->operation != Operation::ForgetNode);
    setEnabled(ruling.allows());
    setToolTip(
        plainTip(ruling.allows() ? actions_.all().at(mend_->operation)->data().toString() : ruling.refusal));
}

} // namespace solocron::ui
