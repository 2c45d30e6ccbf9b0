#pragma once

#include "ui/models/text/pace.h"
#include "ui/pages/frame/page.h"

class QLabel;

namespace solocron::ui {

/// A running run's progress, when it should end, and whether it is slower than usual.
class PaceView : public Page {
    Q_OBJECT

public:
    explicit PaceView(Session& session);

    /// It hides unless the run is running.
    void setRun(const std::optional<Run>& run);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh() override;

    std::optional<Run> run_;
    /// Nothing until they have been read.
    std::optional<std::vector<Run>> successes_;
    Pace pace_;
    QLabel* progress_;
    QLabel* outlook_;
    /// Receives the answers about the run on show, and goes when another is shown.
    std::unique_ptr<QObject> answers_;
};

} // namespace solocron::ui
