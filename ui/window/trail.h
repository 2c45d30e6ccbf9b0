#pragma once

#include "ui/session/session.h"

#include <QAction>
#include <QLineEdit>

namespace solocron::ui {

class Dashboard;
class Table;

/// Back and Forward: the places that the dashboard has shown, each with its searches, selection and scroll.
class Trail : public QObject {
public:
    /// The window owns it. The mouse's side buttons work anywhere in the window.
    Trail(QWidget* window, Session& session, Dashboard& dashboard);

    QAction* const back;
    QAction* const forward;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct TableState {
        QPointer<Table> table;
        QString key;
        int scroll = 0;
    };

    struct Place {
        int page = 0;
        std::optional<Run> run;
        std::optional<Concern> filter;
        QList<std::pair<QPointer<QLineEdit>, QString>> searches;
        QList<TableState> tables;

        /// Equal for places that differ only in how they are filtered and scrolled.
        QStringList subject() const;
    };

    Place here() const;
    void noteLeaving();
    void noteArrival();
    void step(QList<Place>& from, QList<Place>& to);
    void restore(const Place& place);
    void offerSteps();

    QWidget* window_;
    Session& session_;
    Dashboard& dashboard_;
    QList<Place> behind_;
    QList<Place> ahead_;
    /// One jump may take several calls, so its end is judged from the event loop.
    std::optional<Place> left_;
    /// Set just after the dashboard has picked its first page, which is no step.
    bool hasBegun_ = false;
};

} // namespace solocron::ui
