#include "ui/theme/flat_style.h"

#include "ui/theme/theme.h"

#include <QPainter>
#include <QStyleOption>

namespace solocron::ui {
namespace {

void paintFieldFrame(QPainter& painter, const QStyleOption& option, const QColor& border, double radius) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(option.state.testFlag(QStyle::State_HasFocus) ? colours().accent : border);
    painter.setBrush(colours().surface);
    painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
}

void paintStroke(QPainter& painter, const QPointF& centre, const QPolygonF& points, const QColor& colour) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(points.translated(centre));
}

void paintChevron(QPainter& painter, const QPointF& centre, bool down) {
    const double tip = down ? 1.7 : -1.7;
    paintStroke(painter, centre, {{-3.4, -tip}, {0, tip}, {3.4, -tip}}, colours().muted);
}

} // namespace

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
    return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0
                                                       : QProxyStyle::styleHint(hint, option, widget, result);
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const QPointF centre = QRectF(option->rect).center();
    painter->save();
    if (element == PE_IndicatorCheckBox) {
        paintFieldFrame(*painter, *option, colours().muted, 3);
        if (option->state.testFlag(State_On)) {
            paintStroke(*painter, centre, {{-3.2, 0.2}, {-1, 2.6}, {3.2, -2.6}}, colours().accent);
        }
    } else if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
               header != nullptr && element == PE_IndicatorHeaderArrow) {
        // Qt calls a descending order SortUp.
        paintChevron(*painter, centre, header->sortIndicator == QStyleOptionHeader::SortUp);
    } else {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
    painter->restore();
}

/// A choice's text lines up with that of the fields around it.
QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const {
    const QRect place = QProxyStyle::subControlRect(control, option, part, widget);
    return control == CC_ComboBox && part == SC_ComboBoxEditField ? place.translated(3, 0) : place;
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
    painter->save();
    if (control == CC_ComboBox) {
        paintFieldFrame(*painter, *option, colours().line, 5);
        paintChevron(*painter, {option->rect.right() - 11.0, QRectF(option->rect).center().y()}, true);
    } else if (control == CC_SpinBox) {
        paintFieldFrame(*painter, *option, colours().line, 5);
        for (const SubControl button : {SC_SpinBoxUp, SC_SpinBoxDown}) {
            const QPointF centre = QRectF(subControlRect(control, option, button, widget)).center();
            paintChevron(*painter, centre - QPointF(2, 0), button == SC_SpinBoxDown);
        }
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
    painter->restore();
}

} // namespace solocron::ui
