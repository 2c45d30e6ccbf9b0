#pragma once

#include <QWidget>

namespace solocron::ui {

class Launcher;

/// What the window shows with no target: the three ways to begin, and the saved connections.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    WelcomePage(Launcher& launcher, const QStringList& jobPaths);

protected:
    bool event(QEvent* event) override;

private:
    QLayout* createChoices();
    void listSaved();

    Launcher& launcher_;
    QWidget* saved_;
};

} // namespace solocron::ui
