#pragma once

#include "ui/models/text/look.h"

#include <QPainter>

namespace solocron::ui {

/// One line, cut short with an ellipsis if it does not fit.
void paintText(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour,
               Qt::Alignment alignment = Qt::AlignLeft);
void paintRounded(QPainter& painter, const QRectF& box, const QColor& fill, double radius,
                  const QColor& border = Qt::transparent);

/// What an empty view says: what is missing, and what to do about it.
struct EmptyState {
    Glyph glyph = Glyph::None;
    QString title;
    QString advice;
    bool operator==(const EmptyState&) const = default;
};
void paintEmptyState(QPainter& painter, const QRect& box, const EmptyState& state);

} // namespace solocron::ui
