#pragma once

class QWidget;

namespace solocron::ui {

/// The manual that is built into the program, at the dashboard's page, in a window of its own.
void showManual(QWidget* parent);
void showAbout(QWidget* parent);

} // namespace solocron::ui
