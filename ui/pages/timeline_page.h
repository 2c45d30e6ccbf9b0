#pragma once

#include "ui/pages/page.h"
#include "ui/session/run_feed.h"

class QLabel;

namespace solocron::ui {

class Timeline;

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
    void showComing();

    RunFeed feed_;
    Timeline* timeline_;
    QLineEdit* search_;
    QLabel* extent_;
    QAction* now_;
    /// Reads once the view has come to rest.
    QTimer settler_;
    /// Gathers many changes into one drawing.
    QTimer animator_;
    bool fitted_ = false;
};

} // namespace solocron::ui
