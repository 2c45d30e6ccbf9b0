#pragma once

#include "ui/models/text/look.h"

#include <QLabel>

class QHBoxLayout;

namespace solocron::ui {

/// A sentence on a tinted ground, after a glyph. Unless bare, it hides while it has nothing to say.
class Notice : public QWidget {
    Q_OBJECT

public:
    enum class Shape { Card, Banner, Bare };

    explicit Notice(Shape shape = Shape::Card);

    void say(Look look, const QString& text);
    /// For words that are said again and again. While the look is the same, a selection in them is kept.
    void restate(Look look, const QString& text);
    void clear() { say({}, {}); }
    QString text() const { return label_->text(); }
    Look look() const { return look_; }
    void addButton(QWidget* button);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Shape shape_;
    Look look_;
    QLabel* label_;
    QHBoxLayout* row_;
};

} // namespace solocron::ui
