#pragma once

#include "ui/models/tables/attention_model.h"
#include "ui/pages/frame/page.h"

class QLabel;

namespace solocron::ui {

class CausePane;
class JobPane;

/// Everything that needs attention, grouped by first cause, beside the one that is chosen.
class AttentionPage : public Page {
    Q_OBJECT

public:
    AttentionPage(Session& session, const Actions& actions);

    Selection selection() const override;

Q_SIGNALS:
    void nodeChosen(const QString& node);

private:
    void refresh() override;
    TroubleSources sources() const;
    /// Changes when the list may have.
    QString basis() const;
    void rebuild();
    void keepSelection(const QString& worst);
    void openSelected();

    AttentionModel model_;
    Table* table_;
    QLabel* count_;
    QWidget* panes_;
    JobPane* jobPane_;
    CausePane* causePane_;
    /// The key of the trouble on show. A job stays on show once it is mended, to see what follows.
    QString shown_;
    QString basis_;
    int causes_ = 0;
    /// While it runs, the list is not made again.
    QTimer rest_;
};

} // namespace solocron::ui
