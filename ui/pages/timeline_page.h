#pragma once

#include "ui/pages/frame/page.h"
#include "ui/session/run_feed.h"

class QLabel;

namespace solocron::ui {

class Timeline;
class UpcomingList;

class TimelinePage : public Page {
    Q_OBJECT

public:
    explicit TimelinePage(Session& session);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* createTools();
    void refresh() override;
    void followView();
    void showLanes();
    void chooseComing();
    void showComing();

    RunFeed feed_;
    Timeline* timeline_;
    QLineEdit* search_;
    QLabel* extent_;
    QAction* now_;
    QAction* listed_;
    UpcomingList* list_;
    /// The jobs that have rows right of now. They keep them until the view, the filter or a definition
    /// changes.
    QStringList coming_;
    /// The definitions' revision, and the room, that they were chosen for.
    std::optional<std::pair<int, std::ptrdiff_t>> comingBasis_;
    /// The next firing of each other job that the filter admits.
    QHash<QString, Instant> others_;
    /// Reads once the view has come to rest.
    QTimer settler_;
    /// Gathers many changes into one drawing.
    QTimer animator_;
    bool fitted_ = false;
};

} // namespace solocron::ui
