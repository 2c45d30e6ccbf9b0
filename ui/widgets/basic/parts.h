#pragma once

#include "base/time.h"

#include <QBoxLayout>
#include <QDateTimeEdit>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QToolButton>

/// Small pieces that every page and dialog is built from. Labels never render markup.
namespace solocron::ui {

QLabel* plainLabel(const QString& text = {});
QLabel* mutedLabel(const QString& text = {});
/// Selectable, and never wider than the room that it is given.
QLabel* wrappedLabel(const QString& text = {});
QLabel* titleLabel(const QString& text, double scale = 1.3);
/// The small heading of a section.
QLabel* captionLabel(const QString& text);

/// The name is for tests and the title for screen readers.
template <typename Widget>
Widget* named(Widget* widget, const char* name, const QString& title = {}) {
    widget->setObjectName(name);
    widget->setAccessibleName(title);
    return widget;
}

/// For TOML and the like: read-only, in a fixed font.
QPlainTextEdit* codeView();
/// Edits a time to the second, in the zone that times are shown in.
QDateTimeEdit* timeField(Instant time);
void showInstant(QDateTimeEdit& field, Instant time);
Instant instantIn(const QDateTimeEdit& field);
QToolButton* actionButton(QAction* action, Qt::ToolButtonStyle style = Qt::ToolButtonTextBesideIcon);

/// The widgets side by side. A null stands for the space that is left over.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, QMargins margins = {});
/// A row with the margins of a page's heading.
QHBoxLayout* headingRow(std::initializer_list<QWidget*> widgets);
/// A layout for the parent with no margins or spacing.
QVBoxLayout* tightColumn(QWidget* parent);

} // namespace solocron::ui
