#pragma once

#include "ui/pages/page.h"
#include "ui/session/run_feed.h"

class QDateTimeEdit;
class QLabel;
class QPlainTextEdit;
class QTabWidget;

namespace solocron::ui {

class DurationChart;
class Facts;
class Notice;

/// One job: why it did or did not run, its durations, history, next firings and definition.
class JobPane : public Page {
    Q_OBJECT

public:
    explicit JobPane(Session& session);

    /// With no job, the pane hides.
    void setJob(const QString& job);
    void openNewestRun();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* createSummary();
    QWidget* createFiringsTab();
    void refresh() override;
    void followRuns();
    void showRuns();
    void showFirings(const client::JobStatus& job);
    void showDefinition(const client::JobStatus& job);
    void askWhy();
    void askWhyThen();

    QString job_;
    RunFeed feed_;
    QLabel* title_;
    QLabel* subtitle_;
    Notice* why_;
    DurationChart* chart_;
    QTabWidget* tabs_;
    Table* history_;
    Facts* firings_;
    QDateTimeEdit* then_;
    Notice* whyThen_;
    QPlainTextEdit* definition_;
    QString shownDigest_;
    /// The sentence is asked for again each second, and sooner when the job changes, one question at a time.
    bool whyIsStale_ = false;
    bool askingWhy_ = false;
    BootTime whyAskedAt_;
};

} // namespace solocron::ui
