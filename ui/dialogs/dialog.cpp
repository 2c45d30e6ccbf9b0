#include "ui/dialogs/dialog.h"

#include "base/error.h"
#include "ui/models/text/words.h"
#include "ui/session/target.h"
#include "ui/widgets/basic/buttons.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"

#include <QPushButton>
#include <QShortcut>
#include <QTabWidget>

namespace solocron::ui {
namespace {

constexpr auto clusterProperty = "cluster";

class Confirmation : public Dialog {
public:
    Confirmation(QWidget* parent, const Question& question)
        : Dialog(parent, question.heading, question.acceptText) {
        body_->addWidget(named(wrappedLabel(question.consequence), "consequence"));
        QPushButton* cancel = buttons_->button(QDialogButtonBox::Cancel);
        cancel->setText("Go back");
        cancel->setDefault(true);
        cancel->setFocus();
    }
};

} // namespace

Dialog::Dialog(QWidget* parent, const QString& heading, const QString& acceptText)
    : QDialog(parent), body_(new QVBoxLayout), notice_(named(new Notice, "notice")),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Cancel)),
      acceptButton_(named(buttons_->addButton(acceptText, QDialogButtonBox::AcceptRole), "accept")),
      cluster_(named(new ConnectionBadge, "cluster")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(oneLine(heading, 80));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(20, 18, 20, 16);
    column->setSpacing(12);
    column->addStrut(440);
    column->addWidget(named(titleLabel(oneLine(heading, 160)), "heading"));
    column->addLayout(body_, 1);
    column->addWidget(notice_);
    QHBoxLayout* foot = rowOf({cluster_});
    foot->addWidget(buttons_, 1);
    column->addLayout(foot);
    const QStringList cluster = parent->window()->property(clusterProperty).toStringList();
    cluster_->setConnection(cluster.value(0), cluster.value(1), QColor(cluster.value(2)));
    cluster_->setEnabled(false);
    cluster_->setHidden(cluster.value(0).isEmpty());
    acceptButton_->setDefault(true);
    // A choice that has the focus would keep these keys from its tabs.
    for (const auto& [keys, step] : {std::pair("Ctrl+Tab", 1), std::pair("Ctrl+Shift+Tab", -1)}) {
        new QShortcut(QKeySequence(keys), this, [this, by = step] {
            if (auto* tabs = findChild<QTabWidget*>()) {
                tabs->setCurrentIndex((tabs->currentIndex() + by + tabs->count()) % tabs->count());
            }
        });
    }
    connect(buttons_, &QDialogButtonBox::accepted, this, &Dialog::accept);
    connect(buttons_, &QDialogButtonBox::rejected, this, &Dialog::reject);
}

/// Qt measures a label with kerning, and draws one that has an underlined letter without, which is wider.
void Dialog::showEvent(QShowEvent* event) {
    for (QLabel* label : findChildren<QLabel*>()) {
        if (label->buddy() != nullptr && label->minimumWidth() == 0) {
            label->setMinimumWidth(label->sizeHint().width() + 4);
        }
    }
    QDialog::showEvent(event);
}

void Dialog::accept() {
    try {
        submit();
        QDialog::accept();
    } catch (const Error& error) {
        showProblem(error.message());
    }
}

void Dialog::showProblem(const QString& problem) {
    notice_->say({Glyph::Alert, Tone::Bad}, problem);
}

void nameClusterInDialogs(QWidget& window, const Target& target) {
    window.setProperty(clusterProperty, QStringList{target.name, target.space(), target.colour});
}

QFormLayout* newForm(QWidget* parent) {
    auto* form = new QFormLayout(parent);
    form->setHorizontalSpacing(12);
    form->setVerticalSpacing(8);
    form->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    return form;
}

void confirm(QWidget* parent, const Question& question, std::function<void()> proceed) {
    auto* dialog = new Confirmation(parent, question);
    QObject::connect(dialog, &QDialog::accepted, parent, std::move(proceed));
    dialog->open();
}

} // namespace solocron::ui
