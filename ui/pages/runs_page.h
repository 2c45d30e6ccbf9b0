#pragma once

#include "ui/pages/frame/page.h"
#include "ui/session/run_feed.h"

class QComboBox;
class QLabel;

namespace solocron::ui {

class SearchField;
class RunPane;

/// Runs by job, outcome and time, beside the facts and the output of one.
class RunsPage : public Page {
    Q_OBJECT

public:
    RunsPage(Session& session, const Actions& actions);

    Selection selection() const override;
    /// Opens the run, among the other runs of its job.
    void showRun(const Run& run);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void fillFilters();
    void refresh() override;
    void applyFilters();
    void openSelected();

    RunFeed feed_;
    Table* table_;
    SearchField* search_;
    QComboBox* outcome_;
    QComboBox* period_;
    QLabel* count_;
    RunPane* pane_;
};

} // namespace solocron::ui
