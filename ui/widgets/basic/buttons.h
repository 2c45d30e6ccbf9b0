#pragma once

#include "ui/models/text/look.h"

#include <QAbstractButton>

/// Buttons that are painted here. Their text is plain, and each shows when it has the focus.
namespace solocron::ui {

class PaintedButton : public QAbstractButton {
protected:
    PaintedButton();

    /// Enter presses it, as Space does.
    void keyPressEvent(QKeyEvent* event) override;
    /// The ground, with a ring while it has the focus.
    void paintGround(QPainter& painter, const QRectF& box, const QColor& fill, const QColor& border) const;
};

/// A page in the sidebar.
class PageButton : public PaintedButton {
public:
    PageButton(Glyph glyph, const QString& title);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint() - QSize(0, 16); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Glyph glyph_;
};

/// A count that can be switched on as a filter. It is grey at zero. A label that ends in "s" is a plural.
class CountChip : public PaintedButton {
public:
    CountChip(Look look, QString label);
    QSize sizeHint() const override;
    void setCount(int count);
    /// A brief one has only its glyph and its number.
    void setBrief(bool isBrief);
    int widthFor(bool isBrief) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString labelForCount() const;

    Look look_;
    QString label_;
    int count_ = -1;
    bool isBrief_ = false;
    /// It only grows, so that the chips keep still while their counts change.
    int numberWidth_ = 0;
};

/// One of the ways to begin.
class ChoiceCard : public PaintedButton {
public:
    ChoiceCard(Glyph glyph, const QString& title, const QString& explanation);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {200, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Glyph glyph_;
};

/// The connection's name on its colour. Where room is short, the namespace gives way first.
class ConnectionBadge : public PaintedButton {
public:
    ConnectionBadge();
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {110, sizeHint().height()}; }
    void setConnection(const QString& name, const QString& space, const QColor& colour);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString name_;
    QString space_;
    QColor colour_;
};

} // namespace solocron::ui
