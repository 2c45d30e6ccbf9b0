#pragma once

#include <QWidget>

namespace solocron::ui {

class Dashboard;

/// The window's size and place, its page, its splitters and how its tables are sorted. Once restored, a
/// sort is saved whenever it changes.
void saveLayout(const QWidget& window, const Dashboard& dashboard);
void restoreLayout(QWidget& window, Dashboard& dashboard);

} // namespace solocron::ui
