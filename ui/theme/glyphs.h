#pragma once

#include "ui/models/text/look.h"

#include <QIcon>

namespace solocron::ui {

void paintGlyph(QPainter& painter, Glyph glyph, const QRectF& box, const QColor& colour);

/// Drawn when it is shown, so it is sharp at any scale and follows the scheme.
QIcon iconOf(Glyph glyph, Tone tone = Tone::Normal);

QIcon applicationIcon();

} // namespace solocron::ui
