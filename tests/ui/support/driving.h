#pragma once

#include "base/error.h"
#include "support/main/suite.h"
#include "ui/widgets/table/table.h"

#include <QApplication>

/// Finding widgets by name, and using them as a person would.
namespace solocron::test {

/// Offscreen, with private XDG folders and no session bus, so that no test meets the user's own
/// settings, keychain or local Redis. The built programs come first on the PATH.
void isolateFromDesktop();
std::unique_ptr<QCoreApplication> isolatedApplication(int& argc, char** argv);

/// Runs the event loop until the condition holds. Throws, naming `what`, when patience runs out.
void waitFor(const QString& what, const std::function<bool()>& condition);

/// Waits until a widget of this name is on show inside the parent.
template <typename Widget = QWidget>
Widget& shown(const QWidget& parent, const QString& name) {
    Widget* found = nullptr;
    waitFor(name + " to be shown", [&] {
        const QList<Widget*> all = parent.findChildren<Widget*>(name);
        const auto visible = std::ranges::find_if(all, &QWidget::isVisible);
        found = visible == all.end() ? nullptr : *visible;
        return found != nullptr;
    });
    return *found;
}

/// Waits until it is enabled, and clicks it.
void click(QWidget& widget);
void click(const QWidget& parent, const QString& name);
/// In place of what the field holds.
void typeInto(const QWidget& parent, const QString& name, const QString& text);
/// Waits for the row, and clicks its first cell.
void clickRow(ui::Table& table, const QString& key, Qt::KeyboardModifiers modifiers = {});

/// Moves the pointer onto the row, which holds the table still, or off the table.
void pointAt(ui::Table& table, const QString& key);
void pointAway(ui::Table& table);
/// Answers the file dialog that is open within the parent.
void chooseFile(const QWidget& parent, const QString& path);

/// Empty if the table has no such row.
ui::Cell cellOf(const ui::Table& table, const QString& key, int column);
QStringList keysOf(const QAbstractItemModel& model);
QString fileText(const QString& path);

} // namespace solocron::test
