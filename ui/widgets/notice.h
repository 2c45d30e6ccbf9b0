#pragma once

#include "ui/models/look.h"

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
    void clear() { say({}, {}); }
    QString text() const { return label_->text(); }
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
