#include "ui/pages/frame/page.h"

#include "ui/models/text/words.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/table/search_field.h"

#include <QSplitter>

namespace solocron::ui {

Page::Page(Session& session) : session_(session) {
    connect(&session, &Session::changed, this, &Page::refreshIfVisible);
    connect(&session, &Session::ticked, this, &Page::refreshIfVisible);
}

void Page::refreshIfVisible() {
    if (isVisible()) {
        refresh();
    }
}

void Page::showEvent(QShowEvent* /*event*/) {
    refresh();
}

Table* Page::newTable(TableModel& model, const char* name, const QString& title) {
    auto* table = named(new Table(model), name, title);
    connect(&session_, &Session::ticked, table->viewport(), qOverload<>(&QWidget::update));
    connect(table, &Table::selectionEdited, this, &Page::selectionEdited);
    connect(table, &Table::runChosen, this, &Page::runChosen);
    return table;
}

QLineEdit* Page::newSearch(TableModel& model, const QString& title) {
    QLineEdit* field = new SearchField(title);
    connect(field, &QLineEdit::textChanged, this, [this, &model](const QString& words) {
        model.setSearch(words);
        refreshIfVisible();
    });
    connect(&session_, &Session::targetChanged, field, &QLineEdit::clear);
    return field;
}

EmptyState Page::emptyState(const EmptyState& whenLoaded) const {
    if (session_.isLoaded()) {
        return whenLoaded;
    }
    if (session_.link().state == client::LinkStatus::State::Disconnected) {
        return {Glyph::Plug, "Not connected", "Check the address and the password under File, Connections."};
    }
    return {Glyph::Clock, session_.isConnected() ? "Loading…" : "Connecting…", {}};
}

QSplitter* newSplitter(const char* name, Qt::Orientation orientation, QWidget* first, QWidget* second,
                       int firstPercent) {
    auto* splitter = named(new QSplitter(orientation), name);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes({firstPercent * 100, (100 - firstPercent) * 100});
    return splitter;
}

QString shownCountText(const TableModel& model, const QString& noun) {
    const QString total = countText(model.total(), noun);
    return model.matching() == model.total() ? total : numberText(model.matching()) + " of " + total;
}

} // namespace solocron::ui
