#include "ui/widgets/table/row_delegates.h"

#include "ui/theme/theme.h"

#include <QPainterPath>

namespace solocron::ui {
namespace {

/// Gives the gutter the row's ground, and returns the option for the rest of the cell.
QStyleOptionViewItem afterGutter(QPainter& painter, QStyleOptionViewItem option, int width) {
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter.fillRect(option.rect, colours().selection);
    }
    option.rect.setLeft(option.rect.left() + width);
    return option;
}

/// It leaves `from` straight up or down, and reaches `to` level.
void addBend(QPainterPath& path, const QPointF& from, const QPointF& to) {
    path.moveTo(from);
    path.quadTo({from.x(), to.y()}, to);
}

void addUpright(QPainterPath& path, double x, const QRectF& row) {
    path.moveTo(x, row.top());
    path.lineTo(x, row.bottom());
}

void paintLines(QPainter& painter, const QPainterPath& path) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(path, QPen(colours().disabled, 1.5));
}

} // namespace

void ChainGraph::paint(QPainter* painter, const QStyleOptionViewItem& option,
                       const QModelIndex& index) const {
    const QRectF box = option.rect;
    const double pitch = std::min(14.0, box.width() * 0.4 / std::max(1, model_.lanes()));
    const auto x = [&](int lane) { return box.left() + 16 + lane * pitch; };
    CellDelegate::paint(painter, afterGutter(*painter, option, int(x(model_.lanes() - 1) - box.left()) + 7),
                        index);
    const ChainRow* row = model_.find(index.data(keyRole).toString());
    if (row == nullptr) {
        return;
    }
    const QPointF dot(x(row->link.lane), box.center().y());
    QPainterPath joined;
    QPainterPath crossed;
    for (const int lane : row->link.passing) {
        const bool isJoined = lane == row->link.outgoing || std::ranges::count(row->link.incoming, lane) > 0;
        addUpright(isJoined ? joined : crossed, x(lane), box);
    }
    for (const int lane : row->link.incoming) {
        addBend(joined, {x(lane), box.top()}, dot);
    }
    if (row->link.outgoing >= 0) {
        addBend(joined, {x(row->link.outgoing), box.bottom()}, dot);
    }
    // A line that only crosses this job's lines is broken there, so that it does not seem to join them.
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    paintLines(*painter, crossed);
    painter->strokePath(
        joined, QPen(isSelected ? colours().selection : colours().surface, 5, Qt::SolidLine, Qt::FlatCap));
    paintLines(*painter, joined);
    const QColor colour = colourOf(model_.outcomeOf(*row).look.tone);
    painter->setPen(QPen(colour, 2));
    painter->setBrush(row->run ? colour : colours().surface);
    painter->drawEllipse(dot, 4.0, 4.0);
    painter->restore();
}

void CauseTree::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    // While the list is held under the pointer, a newcomer is at the end and not yet beside its cause.
    const auto isUnderACause = [this](const QModelIndex& place) {
        const Trouble* trouble = model_.find(place.data(keyRole).toString());
        const Trouble* above = model_.find(place.siblingAtRow(place.row() - 1).data(keyRole).toString());
        return trouble != nullptr && above != nullptr && !trouble->isFirstCause() &&
               (above->key() == trouble->cause || above->cause == trouble->cause);
    };
    if (!isUnderACause(index)) {
        return CellDelegate::paint(painter, option, index);
    }
    CellDelegate::paint(painter, afterGutter(*painter, option, 24), index);
    const QRectF box = option.rect;
    const double x = box.left() + 18;
    QPainterPath lines;
    addBend(lines, {x, box.top()}, {x + 11, box.center().y()});
    if (isUnderACause(index.siblingAtRow(index.row() + 1))) {
        addUpright(lines, x, box);
    }
    painter->save();
    paintLines(*painter, lines);
    painter->restore();
}

} // namespace solocron::ui
