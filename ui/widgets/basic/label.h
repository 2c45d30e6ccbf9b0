#pragma once

#include <QLabel>

namespace solocron::ui {

/// Plain text. Unless it wraps, it gives way where room is short: it ends in an ellipsis, and its tooltip has
/// the whole. Its context menu copies it.
class Label : public QLabel {
public:
    explicit Label(const QString& text);

    QSize minimumSizeHint() const override;
    bool isCutShort() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    bool canGiveWay() const;
};

} // namespace solocron::ui
