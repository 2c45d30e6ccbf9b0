#include "ui/pages/activity_page.h"

#include "ui/widgets/basic/parts.h"

namespace solocron::ui {

ActivityPage::ActivityPage(Session& session)
    : Page(session), table_(newTable(session.events(), "events", "Activity")), count_(mutedLabel()) {
    table_->sortByColumn(EventsModel::TimeColumn, Qt::DescendingOrder);
    table_->holdRowsStill();
    setFocusProxy(table_);
    QVBoxLayout* column = tightColumn(this);
    column->addLayout(headingRow({newSearch(session.events(), "Search who did what"), nullptr, count_}));
    column->addWidget(table_);
    connect(table_, &Table::activated, this, [this](const QModelIndex& index) {
        const QString target = session_.events().find(index.data(keyRole).toString())->target;
        if (session_.jobs().find(target) != nullptr) {
            Q_EMIT jobChosen(target);
        }
    });
}

void ActivityPage::refresh() {
    count_->setText(shownCountText(session_.events(), "event"));
    table_->setEmptyState(emptyState(
        session_.events().total() > 0
            ? EmptyState{Glyph::Search, "No event matches", "Clear the search."}
            : EmptyState{Glyph::Pulse, "No activity yet",
                         "Triggers, pauses, releases and nodes that come and go are listed here."}));
}

} // namespace solocron::ui
