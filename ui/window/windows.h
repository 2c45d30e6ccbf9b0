#pragma once

#include "ui/window/main_window.h"

namespace solocron::ui {

/// The program's windows: one for each cluster that is open.
class Windows : public QObject {
public:
    /// Only the first window runs the setup's jobs.
    explicit Windows(Setup setup);
    ~Windows() override;

    /// Shows a new window, on the first-run screen.
    MainWindow& add();
    /// Those that have not been closed, oldest first.
    QList<MainWindow*> open() const;

private:
    void clearAway(MainWindow* window);

    Setup setup_;
    QList<QPointer<MainWindow>> windows_;
};

} // namespace solocron::ui
