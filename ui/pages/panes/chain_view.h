#pragma once

#include "ui/models/tables/chain_model.h"
#include "ui/pages/frame/page.h"
#include "ui/session/run_feed.h"

class QComboBox;
class QLabel;

namespace solocron::ui {

class ChainOverview;

/// The jobs that run after each other, as a graph, with what each made of a chosen firing.
class ChainView : public Page {
    Q_OBJECT

public:
    ChainView(Session& session, const Actions& actions);

    void setJob(const QString& job);
    Selection selection() const override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void refresh() override;
    void showFiring();
    void listFirings(const std::vector<Instant>& firings);
    void open(const QModelIndex& index);

    QString job_;
    Chain chain_;
    /// That of the definitions that the chain was made from; nothing if it must be made again.
    std::optional<int> revision_;
    RunFeed feed_;
    ChainModel model_;
    Table* table_;
    QComboBox* firing_;
    QLabel* tally_;
    ChainOverview* overview_;
    /// Gathers many changes into one drawing.
    QTimer gatherer_;
    bool isJobInView_ = false;
};

} // namespace solocron::ui
