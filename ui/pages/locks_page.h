#pragma once

#include "ui/pages/frame/page.h"
#include "ui/session/run_feed.h"

class QHBoxLayout;
class QLabel;
class QSpinBox;

namespace solocron::ui {

class Facts;
class HolderLegend;
class Notice;
class TenureStrip;

/// Leases, named locks, and the keys of other programs that match the watch patterns.
class LocksPage : public Page {
    Q_OBJECT

public:
    LocksPage(Session& session, const Actions& actions);

    Selection selection() const override { return {.lock = table_->currentKey()}; }

protected:
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* createWatchBar();
    void refresh() override;
    void followHolders();
    void showHistory();
    void showDetails();
    void open(const QString& key);
    void showPatterns();
    void watch(const client::WatchPattern& pattern);
    void unwatch(const client::WatchPattern& pattern);
    void animate();

    /// The runs of the jobs whose locks are on screen, which tell who held them before the window was opened.
    RunFeed feed_;
    QSet<QString> followed_;
    Table* table_;
    HolderLegend* legend_;
    TenureStrip* strip_;
    Facts* details_;
    QLabel* count_;
    QLineEdit* glob_;
    QSpinBox* db_;
    QHBoxLayout* chips_;
    QList<client::WatchPattern> shownPatterns_;
    Notice* problem_;
    QTimer animator_;
    /// Gathers many changes into one drawing of the strips.
    QTimer gatherer_;
};

} // namespace solocron::ui
