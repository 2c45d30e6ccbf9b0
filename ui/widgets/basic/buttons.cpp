#include "ui/widgets/basic/buttons.h"

#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/painting.h"

#include <QKeyEvent>

namespace solocron::ui {
namespace {

int strongWidth(const QFont& font, const QString& text) {
    return QFontMetrics(scaledFont(font, 1, true)).horizontalAdvance(text) + 1;
}

} // namespace

PaintedButton::PaintedButton() {
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void PaintedButton::keyPressEvent(QKeyEvent* event) {
    event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click()
                                                                    : QAbstractButton::keyPressEvent(event);
}

void PaintedButton::paintGround(QPainter& painter, const QRectF& box, const QColor& fill,
                                const QColor& border) const {
    paintRounded(painter, box, fill, 7, hasFocus() ? colours().accent : border);
}

PageButton::PageButton(Glyph glyph, const QString& title) : glyph_(glyph) {
    setText(title);
    setCheckable(true);
    setAutoExclusive(true);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Maximum);
}

QSize PageButton::sizeHint() const {
    return {fontMetrics().horizontalAdvance("Timeline") + 16, fontMetrics().height() + 42};
}

void PageButton::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor fill = isChecked()    ? faded(colours().accent, 0.15)
                        : underMouse() ? colours().hover
                                       : Qt::transparent;
    const QColor ink = isChecked() ? colours().accent : colours().muted;
    const double top = 9 - (sizeHint().height() - height()) / 2.0;
    paintGround(painter, rect(), fill, Qt::transparent);
    paintGlyph(painter, glyph_, {width() / 2.0 - 10, top, 20, 20}, ink);
    painter.setFont(scaledFont(font(), 0.92));
    paintText(painter, {0, top + 22, double(width()), fontMetrics().height() + 4.0}, text(), ink,
              Qt::AlignHCenter);
}

CountChip::CountChip(Look look, QString label) : look_(look), label_(std::move(label)) {
    setCheckable(true);
    setCount(0);
}

QSize CountChip::sizeHint() const {
    return {widthFor(isBrief_), fontMetrics().height() + 14};
}

int CountChip::widthFor(bool isBrief) const {
    return numberWidth_ + (isBrief ? 39 : fontMetrics().horizontalAdvance(label_) + 48);
}

void CountChip::setBrief(bool isBrief) {
    if (std::exchange(isBrief_, isBrief) != isBrief) {
        updateGeometry();
    }
}

QString CountChip::labelForCount() const {
    return count_ == 1 && label_.endsWith('s') ? label_.chopped(1) : label_;
}

void CountChip::setCount(int count) {
    if (std::exchange(count_, count) == count) {
        return;
    }
    setText(numberText(count) + ' ' + labelForCount());
    if (const int width = strongWidth(font(), numberText(count)); width > numberWidth_) {
        numberWidth_ = width;
        updateGeometry();
    }
}

void CountChip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor tone = count_ > 0 ? colourOf(look_.tone) : colours().muted;
    const double tint = isChecked() ? 1 : (count_ > 0 ? 0.11 : 0) + (underMouse() ? 0.08 : 0);
    const QColor ink = isChecked() ? colours().surface : tone;
    paintGround(painter, rect(), faded(tone, tint), count_ > 0 ? faded(tone, 0.35) : colours().line);
    paintGlyph(painter, look_.glyph, {9, height() / 2.0 - 7, 14, 14}, ink);
    paintText(painter, QRectF(rect()).adjusted(33 + numberWidth_, 0, 0, 0),
              isBrief_ ? QString() : labelForCount(), ink);
    painter.setFont(scaledFont(font(), 1, true));
    paintText(painter, QRectF(24, 0, numberWidth_ + 5, height()), numberText(count_), ink, Qt::AlignRight);
}

ChoiceCard::ChoiceCard(Glyph glyph, const QString& title, const QString& explanation) : glyph_(glyph) {
    setText(title);
    setAccessibleDescription(explanation);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

QSize ChoiceCard::sizeHint() const {
    return {fontMetrics().averageCharWidth() * 37 + 36, fontMetrics().lineSpacing() * 5 + 80};
}

void ChoiceCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintGround(painter, rect(), underMouse() ? colours().selection : colours().surface, colours().line);
    paintGlyph(painter, glyph_, {18, 18, 28, 28}, colours().accent);
    painter.setPen(colours().muted);
    painter.drawText(rect().adjusted(18, 68 + fontMetrics().height(), -18, -8), Qt::TextWordWrap,
                     accessibleDescription());
    painter.setFont(scaledFont(font(), 1.1, true));
    paintText(painter, QRectF(18, 56, width() - 30, fontMetrics().height() + 8), text(), colours().text);
}

ConnectionBadge::ConnectionBadge() {
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

QSize ConnectionBadge::sizeHint() const {
    return {strongWidth(font(), name_) + fontMetrics().horizontalAdvance(space_) + 48,
            fontMetrics().height() + 12};
}

void ConnectionBadge::setConnection(const QString& name, const QString& space, const QColor& colour) {
    name_ = oneLine(name, 32);
    space_ = "namespace " + oneLine(space, 24);
    colour_ = colour;
    setAccessibleName(dotted({name_, space_}));
    updateGeometry();
    update();
}

void ConnectionBadge::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintGround(painter, rect(), faded(colour_, underMouse() && isEnabled() ? 0.28 : 0.17),
                faded(colour_, 0.55));
    paintRounded(painter, {10, height() / 2.0 - 5, 10, 10}, colour_, 5);
    paintText(painter, rect().adjusted(std::min(width() - 11, 35 + strongWidth(font(), name_)), 0, -11, 0),
              space_, colours().text, Qt::AlignRight);
    painter.setFont(scaledFont(font(), 1, true));
    paintText(painter, rect().adjusted(27, 0, -8, 0), name_, colours().text);
}

} // namespace solocron::ui
