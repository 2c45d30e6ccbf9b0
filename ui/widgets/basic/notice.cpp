#include "ui/widgets/basic/notice.h"

#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/live_text.h"
#include "ui/widgets/basic/painting.h"
#include "ui/widgets/basic/parts.h"

namespace solocron::ui {
namespace {

QString noticeLine(const QString& text) {
    return oneLine(QString(text.left(1000)).replace('\n', ' '), 800);
}

} // namespace

Notice::Notice(Shape shape) : shape_(shape), label_(wrappedLabel()), row_(new QHBoxLayout(this)) {
    const int padding = shape == Shape::Bare ? 0 : 8;
    row_->setContentsMargins(36, padding, 10, padding);
    row_->addWidget(label_, 1);
    label_->setWordWrap(shape != Shape::Bare);
    setHidden(shape != Shape::Bare);
}

void Notice::say(Look look, const QString& text) {
    label_->setText(noticeLine(text));
    setAccessibleName(label_->text());
    if (std::exchange(look_, look) != look) {
        update();
    }
    setHidden(text.isEmpty() && shape_ != Shape::Bare);
}

void Notice::restate(Look look, const QString& text) {
    if (look != look_ || text.isEmpty() || label_->text().isEmpty()) {
        return say(look, text);
    }
    setLiveText(*label_, noticeLine(text));
    setAccessibleName(label_->text());
}

void Notice::addButton(QWidget* button) {
    row_->addWidget(button);
}

void Notice::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor colour = colourOf(look_.tone);
    if (shape_ == Shape::Card) {
        paintRounded(painter, rect(), faded(colour, 0.1), 6, faded(colour, 0.3));
    } else if (shape_ == Shape::Banner) {
        painter.fillRect(rect(), faded(colour, 0.16));
        painter.fillRect(0, height() - 1, width(), 1, faded(colour, 0.4));
    }
    paintGlyph(painter, look_.glyph, {12, height() / 2.0 - 8, 16, 16}, colour);
}

} // namespace solocron::ui
