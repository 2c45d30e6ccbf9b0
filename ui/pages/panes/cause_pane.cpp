#include "ui/pages/panes/cause_pane.h"

#include "client/diagnosis/wording.h"
#include "ui/models/text/words.h"
#include "ui/pages/panes/mend_button.h"
#include "ui/widgets/basic/live_text.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"

namespace solocron::ui {

CausePane::CausePane(Session& session, const Actions& actions)
    : Page(session), title_(named(titleLabel({}), "causeTitle")), reason_(named(new Notice, "cause")),
      mend_(new MendButton(session, actions)), showNode_(named(new QPushButton("Show the node"), "showNode")),
      heldUp_(named(wrappedLabel(), "heldUp")) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 12, 14, 12);
    column->setSpacing(9);
    column->addWidget(title_);
    column->addWidget(reason_);
    column->addLayout(rowOf({mend_, showNode_, nullptr}));
    column->addWidget(heldUp_);
    column->addStretch();
    connect(showNode_, &QPushButton::clicked, this, [this] { Q_EMIT nodeChosen(QString(trouble_.name)); });
    hide();
}

void CausePane::setTrouble(const Trouble* trouble) {
    if (trouble != nullptr && std::exchange(trouble_, *trouble).key() != trouble->key()) {
        reason_->clear();
        heldUp_->clear();
    }
    setVisible(trouble != nullptr);
    refreshIfVisible();
}

void CausePane::refresh() {
    constexpr int mostNamed = 40;
    const Instant now = session_.clock().now();
    const client::NodeStatus* node =
        trouble_.kind == Trouble::Kind::Node ? session_.nodes().find(trouble_.name) : nullptr;
    const QString silence = node != nullptr && !isLive(*node)
                                ? "silent for " + tickingText(now - node->seenAt) + ": "
                                : QString();
    title_->setText(dotted({oneLine(trouble_.name), trouble_.condition}));
    reason_->restate(trouble_.look, client::sentence(silence + forWindow(trouble_.reason, now)));
    mend_->offer(mendFor(trouble_, session_));
    showNode_->setVisible(node != nullptr);
    setLiveText(*heldUp_,
                trouble_.heldUp.isEmpty()
                    ? QString()
                    : oneLine("It holds up " + client::listed(trouble_.heldUp, mostNamed) + '.', 3000));
}

} // namespace solocron::ui
