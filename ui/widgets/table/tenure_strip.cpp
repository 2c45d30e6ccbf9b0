#include "ui/widgets/table/tenure_strip.h"

#include "ui/models/tables/table_model.h"
#include "ui/models/text/words.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/painting.h"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QToolTip>

namespace solocron::ui {
namespace {

/// No red and no green, which mean outcomes. White text reads on each, and each shows on either scheme.
constexpr std::array<QRgb, 8> holderColours{0x2f6fde, 0xb86200, 0x8d52d6, 0x0b8595,
                                            0xc23f8e, 0x7d7a12, 0x5560b8, 0x8f6046};
constexpr int legendSwatch = 14;
constexpr int legendGap = 12;

QString holderName(const QString& holder) {
    return holder.isEmpty() ? "Another program" : oneLine(holder, 40);
}

Instant stripTime(const QModelIndex& index) {
    return static_cast<const TableModel*>(index.model())->now();
}

/// It makes room above itself for the cell's text.
QRectF stripBox(const QRect& cell, const QModelIndex& index) {
    const bool hasText = !index.data().toString().isEmpty();
    const double top = hasText ? cell.center().y() + 1 : cell.center().y() - 8;
    return {cell.left() + 10.0, top, cell.width() - 22.0, 16};
}

} // namespace

HolderLegend::HolderLegend() {
    setAccessibleName("Colours of the holders");
}

void HolderLegend::add(const QString& holder) {
    if (!holder.isEmpty() && !holders_.contains(holder) && holders_.size() < std::ssize(holderColours)) {
        holders_.append(holder);
        updateGeometry();
        update();
    }
}

void HolderLegend::clear() {
    holders_.clear();
    updateGeometry();
}

/// Holders that have no colour of their own are grey.
QColor HolderLegend::colourOf(const QString& holder) const {
    const qsizetype place = holders_.indexOf(holder);
    return place < 0 ? QColor(0x6b7280) : QColor(holderColours.at(size_t(place)));
}

QSize HolderLegend::sizeHint() const {
    int width = 0;
    for (const QString& holder : holders_) {
        width += legendSwatch + fontMetrics().horizontalAdvance(holderName(holder)) + legendGap;
    }
    return {width, fontMetrics().height()};
}

void HolderLegend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    double x = 0;
    for (const QString& holder : std::as_const(holders_)) {
        const double room = std::min<double>(fontMetrics().horizontalAdvance(holderName(holder)) + 2,
                                             width() - x - legendSwatch);
        if (room < 20) {
            return;
        }
        paintRounded(painter, {x, height() / 2.0 - 5, 10, 10}, colourOf(holder), 2);
        paintText(painter, {x + legendSwatch, 0, room, double(height())}, holderName(holder),
                  colours().muted);
        x += legendSwatch + room + legendGap - 2;
    }
}

/// Those that overlap, as in a group with several places, share the strip's height.
std::vector<TenureStrip::Placed> TenureStrip::place(const QRect& cell, const QModelIndex& index) const {
    const auto found = tenures_.constFind(index.data(keyRole).toString());
    if (found == tenures_.cend()) {
        return {};
    }
    const QRectF box = stripBox(cell, index);
    const Instant now = stripTime(index);
    const auto x = [&](Instant time) {
        const double age = double((now - time).count()) / double(lockHistorySpan.count());
        return box.right() - std::clamp(age, 0.0, 1.0) * box.width();
    };
    std::vector<Placed> placed;
    std::vector<Instant> freeFrom;
    for (const Tenure& tenure : *found) {
        // Holders are seen a second apart, so a shorter overlap is none.
        const auto track =
            size_t(std::ranges::find_if(freeFrom, [&](Instant time) { return time <= tenure.from + 1s; }) -
                   freeFrom.begin());
        freeFrom.resize(std::max(freeFrom.size(), track + 1));
        freeFrom[track] = tenure.until.value_or(Instant::max());
        const double right = x(tenure.until.value_or(now));
        const double width = std::max(2.0, right - x(tenure.from));
        placed.push_back({&tenure, {right - width, double(track), width, 1}});
    }
    const double pitch = box.height() / double(std::max<size_t>(1, freeFrom.size()));
    for (Placed& each : placed) {
        each.box = {each.box.left(), box.top() + each.box.top() * pitch, each.box.width(),
                    pitch > 3 && freeFrom.size() > 1 ? pitch - 1 : pitch};
    }
    return placed;
}

void TenureStrip::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
    // The ground of the whole cell, and its text in the upper half.
    QStyleOptionViewItem ground = option;
    painter->save();
    painter->setClipRect(option.rect, Qt::IntersectClip);
    ground.rect.setTop(option.rect.top() - option.rect.height() / 2 + 2);
    CellDelegate::paint(painter, ground, index);
    const QRectF box = stripBox(option.rect, index);
    painter->fillRect(box, faded(colours().line, 0.45));
    for (Duration age = 1min; age < lockHistorySpan; age += 1min) {
        const double x = box.right() - box.width() * double(age.count()) / double(lockHistorySpan.count());
        painter->fillRect(QRectF(std::round(x), box.top(), 1, box.height()), colours().line);
    }
    painter->setFont(scaledFont(option.font, 0.85));
    for (const auto& [tenure, bar] : place(option.rect, index)) {
        painter->fillRect(bar, legend_.colourOf(tenure->holder));
        const QString name = holderName(tenure->holder);
        if (bar.height() >= painter->fontMetrics().height() &&
            bar.width() > painter->fontMetrics().horizontalAdvance(name) + 8) {
            paintText(*painter, bar, name, Qt::white, Qt::AlignHCenter);
        }
    }
    painter->restore();
}

const Tenure* TenureStrip::tenureAt(const QPointF& point, const QRect& cell, const QModelIndex& index) const {
    const Tenure* found = nullptr;
    for (const auto& [tenure, bar] : place(cell, index)) {
        found = bar.adjusted(-1, 0, 1, 0).contains(point) ? tenure : found;
    }
    return found;
}

bool TenureStrip::helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                            const QModelIndex& index) {
    const Tenure* tenure = index.isValid() ? tenureAt(event->pos(), option.rect, index) : nullptr;
    if (tenure == nullptr) {
        return CellDelegate::helpEvent(event, view, option, index);
    }
    const Instant now = stripTime(index);
    const QString text = tenure->run ? summaryText(*tenure->run, now)
                                     : QString("%1\nSeen from %2 to %3")
                                           .arg(holderName(tenure->holder), timeText(tenure->from, now),
                                                tenure->until ? timeText(*tenure->until, now) : "now");
    QToolTip::showText(event->globalPos(), plainTip(text), view);
    return true;
}

bool TenureStrip::editorEvent(QEvent* event, QAbstractItemModel* /*model*/,
                              const QStyleOptionViewItem& option, const QModelIndex& index) {
    if (event->type() == QEvent::MouseButtonRelease) {
        const auto* click = static_cast<QMouseEvent*>(event);
        const Tenure* tenure = tenureAt(click->position(), option.rect, index);
        if (click->button() == Qt::LeftButton && tenure != nullptr && tenure->run) {
            Q_EMIT runChosen(Run(*tenure->run));
        }
    }
    return false;
}

} // namespace solocron::ui
