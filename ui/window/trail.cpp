#include "ui/window/trail.h"

#include "ui/theme/glyphs.h"
#include "ui/window/dashboard.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QScrollBar>

namespace solocron::ui {

QStringList Trail::Place::subject() const {
    if (run && page == Dashboard::Runs) {
        return {run->id};
    }
    return {QString::number(page), tables.value(0).key};
}

Trail::Trail(QWidget* window, Session& session, Dashboard& dashboard)
    : QObject(window), back(new QAction(iconOf(Glyph::Back), "&Back", this)),
      forward(new QAction("&Forward", this)), window_(window), session_(session), dashboard_(dashboard) {
    back->setObjectName("back");
    back->setShortcut(QKeySequence("Alt+Left"));
    forward->setObjectName("forward");
    forward->setShortcut(QKeySequence("Alt+Right"));
    connect(back, &QAction::triggered, this, [this] { step(behind_, ahead_); });
    connect(forward, &QAction::triggered, this, [this] { step(ahead_, behind_); });
    connect(&dashboard, &Dashboard::leaving, this, &Trail::noteLeaving);
    connect(&session, &Session::targetChanged, this, [this] {
        behind_.clear();
        ahead_.clear();
        left_.reset();
        offerSteps();
    });
    connect(&session, &Session::changed, this, [this] { hasBegun_ = session_.isLoaded(); });
    // Tables and fields take every button's presses, so the window would never see these.
    QCoreApplication::instance()->installEventFilter(this);
    offerSteps();
}

bool Trail::eventFilter(QObject* watched, QEvent* event) {
    const bool isPress =
        event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
    if (!isPress || !watched->isWidgetType() || static_cast<QWidget*>(watched)->window() != window_) {
        return false;
    }
    const Qt::MouseButton button = static_cast<QMouseEvent*>(event)->button();
    if (button != Qt::BackButton && button != Qt::ForwardButton) {
        return false;
    }
    button == Qt::BackButton ? step(behind_, ahead_) : step(ahead_, behind_);
    return true;
}

Trail::Place Trail::here() const {
    Place place{dashboard_.pageIndex(), dashboard_.selection().run, session_.jobs().filter()};
    for (QLineEdit* field : dashboard_.findChildren<QLineEdit*>("search")) {
        if (field->isVisible()) {
            place.searches.append({field, field->text()});
        }
    }
    for (Table* table : shownTables(dashboard_)) {
        place.tables.append({table, table->currentKey(), table->verticalScrollBar()->value()});
    }
    return place;
}

void Trail::noteLeaving() {
    if (!left_ && hasBegun_) {
        left_ = here();
        QMetaObject::invokeMethod(this, &Trail::noteArrival, Qt::QueuedConnection);
    }
}

void Trail::noteArrival() {
    constexpr qsizetype mostPlaces = 100;
    const std::optional<Place> left = std::exchange(left_, {});
    if (left && left->subject() != here().subject()) {
        behind_.append(*left);
        behind_ = behind_.last(std::min(behind_.size(), mostPlaces));
        ahead_.clear();
        offerSteps();
    }
}

void Trail::step(QList<Place>& from, QList<Place>& to) {
    noteArrival();
    if (!from.isEmpty()) {
        to.append(here());
        restore(from.takeLast());
        left_.reset();
        offerSteps();
    }
}

void Trail::restore(const Place& place) {
    if (place.run && place.page == Dashboard::Runs) {
        dashboard_.showRun(*place.run);
    }
    dashboard_.showPage(place.page);
    if (place.page == Dashboard::Jobs) {
        session_.jobs().setFilter(place.filter);
    }
    for (const auto& [field, text] : place.searches) {
        if (field) {
            field->setText(text);
        }
    }
    for (const auto& [table, key, scroll] : place.tables) {
        if (table) {
            table->letRowsMove();
            table->select(key);
            table->doItemsLayout();
            table->verticalScrollBar()->setValue(scroll);
        }
    }
}

void Trail::offerSteps() {
    back->setEnabled(!behind_.isEmpty());
    forward->setEnabled(!ahead_.isEmpty());
}

} // namespace solocron::ui
