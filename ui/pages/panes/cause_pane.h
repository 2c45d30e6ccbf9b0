#pragma once

#include "ui/models/tables/attention_model.h"
#include "ui/pages/frame/page.h"

class QLabel;
class QPushButton;

namespace solocron::ui {

class MendButton;
class Notice;

/// A trouble that has no job to show: a node's, the namespace's, an alert's, or that a job is missing.
class CausePane : public Page {
    Q_OBJECT

public:
    CausePane(Session& session, const Actions& actions);

    /// With no trouble, the pane hides.
    void setTrouble(const Trouble* trouble);

Q_SIGNALS:
    void nodeChosen(const QString& node);

private:
    void refresh() override;

    Trouble trouble_;
    QLabel* title_;
    Notice* reason_;
    MendButton* mend_;
    QPushButton* showNode_;
    QLabel* heldUp_;
};

} // namespace solocron::ui
