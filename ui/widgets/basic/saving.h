#pragma once

#include <QWidget>

#include <functional>

namespace solocron::ui {

/// Asks where to save the bytes, and writes them whole or not at all. Then gives `done` the problem, which
/// is empty if there was none.
void saveAs(QWidget* parent, const QString& title, const QString& fileName, const QByteArray& bytes,
            std::function<void(const QString& problem)> done);

} // namespace solocron::ui
