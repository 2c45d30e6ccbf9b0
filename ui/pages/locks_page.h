#pragma once

#include "ui/pages/page.h"

class QHBoxLayout;
class QLabel;
class QSpinBox;

namespace solocron::ui {

class Notice;

/// Leases, named locks, and the keys of other programs that match the watch patterns.
class LocksPage : public Page {
    Q_OBJECT

public:
    LocksPage(Session& session, const Actions& actions);

    Selection selection() const override { return {.lock = table_->currentKey()}; }

private:
    QLayout* createWatchBar();
    void refresh() override;
    void showPatterns();
    void watch(const client::WatchPattern& pattern);
    void unwatch(const client::WatchPattern& pattern);
    void animate();

    Table* table_;
    QLabel* count_;
    QLineEdit* glob_;
    QSpinBox* db_;
    QHBoxLayout* chips_;
    QList<client::WatchPattern> shownPatterns_;
    Notice* problem_;
    QTimer animator_;
};

} // namespace solocron::ui
