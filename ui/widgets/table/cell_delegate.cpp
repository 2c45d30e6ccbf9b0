#include "ui/widgets/table/cell_delegate.h"

#include "ui/models/tables/table_model.h"
#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/painting.h"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QToolTip>

namespace solocron::ui {
namespace {

Instant nowOf(const QModelIndex& index) {
    return static_cast<const TableModel*>(index.model())->now();
}

void paintCellBackground(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& index) {
    const QRect box = option.rect;
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter.fillRect(box, colours().selection);
    }
    const auto* view = static_cast<const QAbstractItemView*>(option.widget);
    if (index.column() == 0 && view->hasFocus() && view->currentIndex().row() == index.row()) {
        painter.fillRect(QRect(box.left(), box.top(), 3, box.height()), colours().accent);
    }
    painter.fillRect(QRect(box.left(), box.bottom(), box.width(), 1), faded(colours().line, 0.55));
}

void paintCellBar(QPainter& painter, const QRectF& line, double share, Tone tone) {
    QRectF bar(line.left(), line.center().y() - 3, line.width(), 6);
    paintRounded(painter, bar, colours().line, 3);
    bar.setWidth(bar.width() * std::clamp(share, 0.0, 1.0));
    paintRounded(painter, bar, colourOf(tone), 3);
}

void paintCellLines(QPainter& painter, const QRectF& box, const Cell& cell, QFont font) {
    const double height = painter.fontMetrics().height() + 1;
    const bool twoLines = !cell.detail.isEmpty() || cell.bar;
    const QRectF line(box.left(), box.center().y() - (twoLines ? height : height / 2), box.width(), height);
    font.setWeight(cell.strong ? QFont::DemiBold : QFont::Normal);
    painter.setFont(font);
    paintText(painter, line, cell.text, colourOf(cell.tinted ? cell.look.tone : Tone::Normal));
    if (cell.bar) {
        paintCellBar(painter, line.translated(0, height), *cell.bar, cell.look.tone);
    } else if (twoLines) {
        painter.setFont(scaledFont(font, 0.92));
        paintText(painter, line.translated(0, height), cell.detail, colours().muted);
    }
}

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const auto cell = index.data(cellRole).value<Cell>();
    painter->save();
    painter->setFont(option.font);
    paintCellBackground(*painter, option, index);
    QRectF box = option.rect.adjusted(10, 0, -6, -1);
    if (cell.look.glyph != Glyph::None) {
        paintGlyph(*painter, cell.look.glyph, {box.left(), box.center().y() - 8, 16, 16},
                   colourOf(cell.look.tone));
        box.setLeft(box.left() + 24);
    }
    if (cell.runs.empty()) {
        paintCellLines(*painter, box, cell, option.font);
    } else {
        stripOf(cell, option.rect, nowOf(index)).paint(*painter);
    }
    painter->restore();
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    return {option.fontMetrics.horizontalAdvance(index.data().toString()) + 48, option.rect.height()};
}

bool CellDelegate::helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                             const QModelIndex& index) {
    if (event->type() != QEvent::ToolTip || !index.isValid()) {
        return false;
    }
    const auto cell = index.data(cellRole).value<Cell>();
    const Run* run = stripOf(cell, option.rect, nowOf(index)).runAt(event->pos());
    const QString text = run ? summaryText(*run, nowOf(index)) : (cell.text + '\n' + cell.detail).trimmed();
    QToolTip::showText(event->globalPos(), plainTip(text), view);
    return true;
}

RunBars CellDelegate::stripOf(const Cell& cell, const QRect& box, Instant now) {
    return {cell.runs, box.adjusted(10, 4, -8, -9), 7, now};
}

} // namespace solocron::ui
