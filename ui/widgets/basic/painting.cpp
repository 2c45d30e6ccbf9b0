#include "ui/widgets/basic/painting.h"

#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"

namespace solocron::ui {

void paintText(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour,
               Qt::Alignment alignment) {
    const QFontMetrics metrics = painter.fontMetrics();
    painter.setPen(colour);
    painter.drawText(box, int(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                     metrics.elidedText(text, Qt::ElideRight, int(box.width())));
}

void paintRounded(QPainter& painter, const QRectF& box, const QColor& fill, double radius,
                  const QColor& border) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border.alpha() == 0 ? QPen(Qt::NoPen) : QPen(border));
    painter.setBrush(fill);
    painter.drawRoundedRect(border.alpha() == 0 ? box : box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

void paintEmptyState(QPainter& painter, const QRect& box, const EmptyState& state) {
    const int width = std::min(460, box.width() - 32);
    const QRect line(box.center().x() - width / 2, box.center().y() - 16, width, 24);
    if (box.height() > 160) {
        paintGlyph(painter, state.glyph, QRectF(line.center().x() - 18, line.top() - 46, 36, 36),
                   faded(colours().muted, 0.6));
    }
    painter.save();
    painter.setPen(colours().muted);
    painter.drawText(QRect(line.left(), line.bottom() + 6, width, 120), Qt::AlignHCenter | Qt::TextWordWrap,
                     state.advice);
    painter.setFont(scaledFont(painter.font(), 1.15, true));
    paintText(painter, line, state.title, colours().text, Qt::AlignHCenter);
    painter.restore();
}

} // namespace solocron::ui
