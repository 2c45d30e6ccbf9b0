#pragma once

#include "ui/pages/frame/page.h"
#include "ui/session/run_feed.h"

class QDateTimeEdit;
class QLabel;
class QPlainTextEdit;
class QTabWidget;

namespace solocron::ui {

class ChainView;
class DurationChart;
class Explanation;
class Facts;
class Notice;
class TrendChart;

/// One job: how it is and what mends it, above its history, chain, next firings and definition.
class JobPane : public Page {
    Q_OBJECT

public:
    JobPane(Session& session, const Actions& actions);

    const QString& job() const { return job_; }
    /// With no job, the pane hides.
    void setJob(const QString& job);
    void openNewestRun();
    /// The job or, while the history or the chain has the focus, the run that is selected there.
    Selection selection() const override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    enum Tab { HistoryTab, ChainTab, FiringsTab, DefinitionTab };

    QLayout* createSummary();
    QWidget* createHistoryTab();
    QWidget* createFiringsTab();
    void refresh() override;
    void followRuns();
    void showRuns();
    void showTrend();
    void showFirings(const client::JobStatus& job);
    void showDefinition(const client::JobStatus& job);
    void askWhyThen();
    bool isInChain(const client::JobStatus& job) const;

    QString job_;
    RunFeed feed_;
    QLabel* title_;
    QLabel* subtitle_;
    Explanation* explanation_;
    DurationChart* chart_;
    TrendChart* trend_;
    QTabWidget* tabs_;
    Table* history_;
    ChainView* chain_;
    Facts* firings_;
    QDateTimeEdit* then_;
    Notice* whyThen_;
    QPlainTextEdit* definition_;
    QString shownDigest_;
    /// Receives the answers about the job on show, and goes when another is shown.
    std::unique_ptr<QObject> answers_;
    bool isTrendStale_ = true;
    BootTime nextTrendReading_;
};

} // namespace solocron::ui
