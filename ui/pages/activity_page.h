#pragma once

#include "ui/pages/frame/page.h"

class QLabel;

namespace solocron::ui {

/// Who triggered, paused or released what, and which nodes came and went.
class ActivityPage : public Page {
    Q_OBJECT

public:
    explicit ActivityPage(Session& session);

private:
    void refresh() override;

    Table* table_;
    QLabel* count_;
};

} // namespace solocron::ui
