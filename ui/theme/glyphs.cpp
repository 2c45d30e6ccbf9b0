#include "ui/theme/glyphs.h"

#include "ui/theme/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

#include <map>

namespace solocron::ui {
namespace {

using Points = std::initializer_list<QPointF>;

/// A drawing on a grid of 16 by 16.
struct Drawing {
    QPainterPath stroked;
    QPainterPath filled;

    Drawing& line(Points points) {
        stroked.addPolygon(QPolygonF(points));
        return *this;
    }
    Drawing& solid(Points points) {
        filled.addPolygon(QPolygonF(points));
        return line(points).line({*points.begin(), *(points.end() - 1)});
    }
    Drawing& circle(double x = 8, double y = 8, double radius = 6.4) {
        stroked.addEllipse({x, y}, radius, radius);
        return *this;
    }
    Drawing& dot(double x, double y, double radius = 0.9) {
        filled.addEllipse({x, y}, radius, radius);
        return *this;
    }
    Drawing& box(double x, double y, double width, double height) {
        stroked.addRoundedRect(x, y, width, height, 1.4, 1.4);
        return *this;
    }
    Drawing& arc(double x, double y, double radius, double from, double sweep) {
        const QRectF bounds(x - radius, y - radius, 2 * radius, 2 * radius);
        stroked.arcMoveTo(bounds, from);
        stroked.arcTo(bounds, from, sweep);
        return *this;
    }
};

std::map<Glyph, Drawing> drawStates() {
    std::map<Glyph, Drawing> all;
    all[Glyph::Check].circle().line({{5.2, 8.2}, {7.2, 10.2}, {10.9, 6}});
    all[Glyph::Cross].box(2, 2, 12, 12).line({{5.7, 5.7}, {10.3, 10.3}}).line({{10.3, 5.7}, {5.7, 10.3}});
    all[Glyph::Hourglass].line({{3.5, 2}, {12.5, 2}, {3.5, 14}, {12.5, 14}, {3.5, 2}});
    all[Glyph::Slash].circle().line({{3.6, 12.4}, {12.4, 3.6}});
    all[Glyph::Question].circle().arc(8, 6.5, 1.9, 170, -260).line({{8, 8.4}, {8, 9}}).dot(8, 11.4);
    all[Glyph::Skip].line({{3, 4}, {7, 8}, {3, 12}}).line({{8.5, 4}, {12.5, 8}, {8.5, 12}});
    all[Glyph::Alert].line({{8, 2}, {14.6, 13.6}, {1.4, 13.6}, {8, 2}}).line({{8, 6.4}, {8, 9}}).dot(8, 11.4);
    all[Glyph::Clock].circle().line({{8, 4.6}, {8, 8.2}, {10.4, 9.6}});
    all[Glyph::Dot].circle().dot(8, 8, 3.4);
    all[Glyph::Ring].circle();
    return all;
}

void drawActions(std::map<Glyph, Drawing>& all) {
    all[Glyph::Play].solid({{4.5, 3}, {13, 8}, {4.5, 13}});
    all[Glyph::Stop].solid({{4, 4}, {12, 4}, {12, 12}, {4, 12}});
    all[Glyph::Pause].solid({{4.2, 3.5}, {6, 3.5}, {6, 12.5}, {4.2, 12.5}});
    all[Glyph::Pause].solid({{10, 3.5}, {11.8, 3.5}, {11.8, 12.5}, {10, 12.5}});
    all[Glyph::PauseAll].circle().line({{6.3, 5.5}, {6.3, 10.5}}).line({{9.7, 5.5}, {9.7, 10.5}});
    all[Glyph::Resume].line({{3.2, 3.5}, {3.2, 12.5}}).solid({{6.8, 3.5}, {13.5, 8}, {6.8, 12.5}});
    all[Glyph::Again].arc(8, 8.3, 5.2, 40, 300).line({{12.6, 1.8}, {12.4, 5.3}, {8.9, 5.1}});
    all[Glyph::Plus].line({{8, 3}, {8, 13}}).line({{3, 8}, {13, 8}});
    all[Glyph::Unlock].box(3, 7.2, 10, 7).arc(8, 4.8, 2.8, 180, -150).line({{5.2, 4.8}, {5.2, 7}});
    all[Glyph::Search].circle(7, 7, 4.4).line({{10.3, 10.3}, {14, 14}});
    all[Glyph::ZoomOut] = all[Glyph::Search];
    all[Glyph::ZoomIn] = all[Glyph::ZoomOut].line({{5.2, 7}, {8.8, 7}});
    all[Glyph::ZoomIn].line({{7, 5.2}, {7, 8.8}});
    all[Glyph::Plug].line({{4, 7.5}, {4, 5}, {12, 5}, {12, 7.5}}).arc(8, 7.5, 4, 180, 180);
    all[Glyph::Plug].line({{6, 1.8}, {6, 5}}).line({{10, 1.8}, {10, 5}}).line({{8, 11.5}, {8, 14.5}});
    all[Glyph::Drain].line({{7, 2.5}, {2.5, 2.5}, {2.5, 13.5}, {7, 13.5}}).line({{6.5, 8}, {14, 8}});
    all[Glyph::Drain].line({{11, 5}, {14, 8}, {11, 11}});
    all[Glyph::Back].line({{7, 3.5}, {2.5, 8}, {7, 12.5}}).line({{2.5, 8}, {13.5, 8}});
    all[Glyph::Copy].box(5.5, 5.5, 8.5, 8.5).line({{2.2, 10.5}, {2.2, 2.2}, {10.5, 2.2}});
    all[Glyph::Save].line({{8, 2}, {8, 10}}).line({{4.8, 7}, {8, 10.2}, {11.2, 7}});
    all[Glyph::Save].line({{2.5, 11}, {2.5, 13.7}, {13.5, 13.7}, {13.5, 11}});
}

void drawPages(std::map<Glyph, Drawing>& all) {
    for (const double y : {3.5, 8.0, 12.5}) {
        all[Glyph::List].dot(2.6, y, 1.1).line({{6, y}, {14, y}});
    }
    all[Glyph::Server].box(2, 2, 12, 5).box(2, 9, 12, 5).dot(4.7, 4.5).dot(4.7, 11.5);
    all[Glyph::Lock].box(3, 7.2, 10, 7).arc(8, 4.8, 2.8, 180, -180).dot(8, 10.7, 1.1);
    all[Glyph::Lock].line({{5.2, 4.8}, {5.2, 7}}).line({{10.8, 4.8}, {10.8, 7}});
    all[Glyph::Lanes].box(1.5, 2.5, 8, 4).box(6.5, 9.5, 8, 4).line({{12, 4.5}, {14.5, 4.5}});
    all[Glyph::Lanes].line({{1.5, 11.5}, {4, 11.5}});
    all[Glyph::Terminal]
        .box(1.5, 2.5, 13, 11)
        .line({{4.5, 6}, {6.8, 8}, {4.5, 10}})
        .line({{8.7, 10.3}, {11.5, 10.3}});
    all[Glyph::Pulse].line({{1.3, 8.5}, {4.2, 8.5}, {6.4, 2.8}, {9.6, 13.2}, {11.6, 8.5}, {14.7, 8.5}});
}

const Drawing& drawingOf(Glyph glyph) {
    static std::map<Glyph, Drawing> all = [] {
        auto drawings = drawStates();
        drawActions(drawings);
        drawPages(drawings);
        return drawings;
    }();
    return all[glyph];
}

class GlyphEngine : public QIconEngine {
public:
    explicit GlyphEngine(Look look) : look_(look) {}

    QIconEngine* clone() const override { return new GlyphEngine(look_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor colour = mode == QIcon::Disabled ? colours().disabled : colourOf(look_.tone);
        paintGlyph(*painter, look_.glyph, rect, colour);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

private:
    Look look_;
};

} // namespace

void paintGlyph(QPainter& painter, Glyph glyph, const QRectF& box, const QColor& colour) {
    const Drawing& drawing = drawingOf(glyph);
    const double scale = std::min(box.width(), box.height()) / 16;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(box.center() - QPointF(8, 8) * scale);
    painter.scale(scale, scale);
    painter.fillPath(drawing.filled, colour);
    painter.strokePath(drawing.stroked, QPen(colour, 1.35, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.restore();
}

QIcon iconOf(Glyph glyph, Tone tone) {
    return QIcon(new GlyphEngine({glyph, tone}));
}

QIcon applicationIcon() {
    return QIcon(":/icons/solocron.png");
}

} // namespace solocron::ui
