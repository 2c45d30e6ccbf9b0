#include "ui/window/windows.h"

#include <QScreen>

namespace solocron::ui {

Windows::Windows(Setup setup) : setup_(std::move(setup)) {
    setup_.addWindow = [this]() -> Launcher& { return add().launcher(); };
    setup_.launchers = [this] {
        QList<Launcher*> launchers;
        for (MainWindow* window : open()) {
            launchers.append(&window->launcher());
        }
        return launchers;
    };
}

Windows::~Windows() {
    for (const QPointer<MainWindow>& window : windows_) {
        delete window;
    }
}

MainWindow& Windows::add() {
    auto* window = new MainWindow(setup_);
    setup_.jobPaths.clear();
    if (const QList<MainWindow*> others = open(); !others.isEmpty()) {
        const QRect beside(others.last()->pos() + QPoint(32, 32), window->size());
        if (window->screen()->availableGeometry().contains(beside)) {
            window->move(beside.topLeft());
        }
    }
    windows_.append(window);
    // Queued, so that when Quit closes them all, none is taken for closed alone.
    connect(window, &MainWindow::closed, window, [this, window] { clearAway(window); }, Qt::QueuedConnection);
    window->show();
    return *window;
}

QList<MainWindow*> Windows::open() const {
    QList<MainWindow*> shown;
    for (const QPointer<MainWindow>& window : windows_) {
        if (window && window->isVisible()) {
            shown.append(window);
        }
    }
    return shown;
}

/// The last one ends the program, and what it showed is opened again next time.
void Windows::clearAway(MainWindow* window) {
    if (!open().isEmpty()) {
        window->launcher().leave([window] { window->deleteLater(); });
    }
}

} // namespace solocron::ui
