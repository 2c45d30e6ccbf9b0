#include "ui/widgets/basic/facts.h"

#include "ui/models/text/words.h"
#include "ui/widgets/basic/live_text.h"
#include "ui/widgets/basic/parts.h"

#include <QFormLayout>

namespace solocron::ui {

Facts::Facts() : form_(new QFormLayout(this)) {
    form_->setContentsMargins({});
    form_->setHorizontalSpacing(14);
    form_->setVerticalSpacing(4);
    form_->setLabelAlignment(Qt::AlignLeft | Qt::AlignTop);
}

void Facts::setFacts(List facts) {
    facts.removeIf([](const auto& fact) { return fact.second.isEmpty(); });
    facts = facts.mid(0, 60);
    while (form_->rowCount() > facts.size()) {
        form_->removeRow(form_->rowCount() - 1);
    }
    while (form_->rowCount() < facts.size()) {
        form_->addRow(mutedLabel(), wrappedLabel());
    }
    const auto labelAt = [this](int row, QFormLayout::ItemRole role) {
        return static_cast<QLabel*>(form_->itemAt(row, role)->widget());
    };
    for (int row = 0; row < facts.size(); ++row) {
        QLabel& value = *labelAt(row, QFormLayout::FieldRole);
        if (const QString name = oneLine(facts[row].first, 30);
            labelAt(row, QFormLayout::LabelRole)->text() != name) {
            labelAt(row, QFormLayout::LabelRole)->setText(name);
            value.clear();
        }
        setLiveText(value, oneLine(facts[row].second, 600));
    }
}

} // namespace solocron::ui
