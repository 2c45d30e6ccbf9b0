#pragma once

#include "ui/pages/frame/page.h"

class QLabel;

namespace solocron::ui {

class Facts;
class Notice;
class OutputView;
class PaceView;

/// One run's facts, and its output, live while it runs.
class RunPane : public Page {
    Q_OBJECT

public:
    RunPane(Session& session, const Actions& actions);

    const std::optional<Run>& run() const { return run_; }
    /// With no run, the pane hides.
    void setRun(const std::optional<Run>& run);

private:
    void refresh() override;
    void poll();
    void readOutput();
    void showOutput(const client::Output& output, bool complete);

    std::optional<Run> run_;
    QLabel* title_;
    Notice* outcome_;
    QWidget* again_;
    PaceView* pace_;
    Facts* facts_;
    OutputView* output_;
    QTimer poller_;
    /// Receives the answers about the run on show, and goes when another is shown.
    std::unique_ptr<QObject> answers_;
    bool reading_ = false;
    /// The output was read after the run had ended.
    bool complete_ = false;
};

} // namespace solocron::ui
