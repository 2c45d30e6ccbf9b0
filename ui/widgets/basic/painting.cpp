#include "ui/widgets/basic/painting.h"

#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"

#include <QCache>
#include <QCoreApplication>
#include <QStaticText>

namespace solocron::ui {
namespace {

struct LineKey {
    QString text;
    QFont font;
    int width = 0;

    bool operator==(const LineKey&) const = default;
};

size_t qHash(const LineKey& key, size_t seed) {
    return qHashMulti(seed, key.text, key.width);
}

/// Shaping text is most of the cost of painting a table, and few of its lines change between frames.
const QStaticText& shapedLine(const LineKey& key) {
    constexpr int mostLines = 1000;
    static QCache<LineKey, QStaticText> lines(mostLines);
    if (const QStaticText* known = lines.object(key)) {
        return *known;
    }
    if (lines.isEmpty()) {
        // Fonts must go before the application does.
        qAddPostRoutine([] { lines.clear(); });
    }
    auto* line = new QStaticText(key.text);
    line->setTextFormat(Qt::PlainText);
    line->prepare({}, key.font);
    if (line->size().width() > key.width + 1) {
        line->setText(QFontMetrics(key.font).elidedText(key.text, Qt::ElideRight, key.width));
        line->prepare({}, key.font);
    }
    lines.insert(key, line);
    return *line;
}

} // namespace

void paintText(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour,
               Qt::Alignment alignment) {
    painter.setPen(colour);
    if (text.isEmpty()) {
        return;
    }
    const QStaticText& line =
        shapedLine({QString(text).replace('\n', ' '), painter.font(), int(box.width())});
    const double spare = box.width() - line.size().width();
    const double indent = alignment & Qt::AlignRight ? spare : alignment & Qt::AlignHCenter ? spare / 2 : 0;
    painter.drawStaticText(QPointF(box.left() + indent, box.center().y() - line.size().height() / 2), line);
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
