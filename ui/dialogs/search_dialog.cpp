#include "ui/dialogs/search_dialog.h"

#include "ui/widgets/basic/parts.h"
#include "ui/widgets/table/search_field.h"
#include "ui/widgets/table/table.h"

#include <QComboBox>
#include <QPushButton>

namespace solocron::ui {

SearchDialog::SearchDialog(QWidget* parent, Session& session, const QString& text)
    : Dialog(parent, "Search everywhere", "Open"), search_(session),
      field_(named(new SearchField("A job, a node, a run's id or text in output"), "everywhere",
                   "Search everywhere")),
      period_(named(new QComboBox, "outputPeriod", "How far back output is searched")),
      table_(named(new Table(search_.model()), "matches", "Matches")),
      count_(named(mutedLabel(), "matchCount")) {
    field_->setMaximumWidth(QWIDGETSIZE_MAX);
    field_->setText(text);
    period_->addItem("Output of the last hour", 1);
    period_->addItem("Output of the last 24 hours", 24);
    period_->addItem("All kept output", 0);
    period_->setCurrentIndex(1);
    body_->setSpacing(8);
    body_->addLayout(rowOf({field_, period_}));
    body_->addWidget(table_, 1);
    body_->addWidget(count_);

    connect(field_, &SearchField::settled, this, [this, searched = text]() mutable {
        if (std::exchange(searched, field_->text()) != field_->text()) {
            start();
        }
    });
    connect(period_, &QComboBox::currentIndexChanged, this, &SearchDialog::start);
    connect(&search_, &Search::changed, this, &SearchDialog::refresh);
    connect(table_, &Table::selectionEdited, this, &SearchDialog::refresh);
    connect(table_, &Table::doubleClicked, this, &SearchDialog::accept);
    connect(table_, &Table::saved, this, &SearchDialog::showProblem);
    resize(720, 480);
    field_->setFocus();
    start();
}

/// The table goes before its model.
SearchDialog::~SearchDialog() {
    table_->disconnect(this);
    delete table_;
}

void SearchDialog::start() {
    const std::chrono::hours hours(period_->currentData().toInt());
    table_->letRowsMove();
    search_.start(field_->text(), hours == 0h ? std::nullopt : std::optional<Duration>(hours));
}

void SearchDialog::refresh() {
    count_->setText(search_.summary());
    field_->setLoading(search_.model().isFilling() || (search_.isWaiting() && search_.model().total() == 0));
    acceptButton_->setEnabled(!table_->currentKey().isEmpty());
    table_->setEmptyState({Glyph::Search,
                           field_->text().trimmed().isEmpty() ? "Type to search"
                           : search_.isWaiting()              ? "Searching…"
                                                              : "Nothing matches",
                           {}});
}

void SearchDialog::accept() {
    if (const Match* match = search_.model().find(table_->currentKey()); match != nullptr && isVisible()) {
        Dialog::accept();
        Q_EMIT chosen(*match, field_->text().trimmed());
    }
}

} // namespace solocron::ui
