#pragma once

#include "ui/pages/frame/actions.h"
#include "ui/session/mend.h"

#include <QPushButton>

namespace solocron::ui {

/// The button that mends a trouble. It hides while there is nothing to mend.
class MendButton : public QPushButton {
public:
    MendButton(Session& session, const Actions& actions);

    /// It is enabled if the operation is allowed now, and else its tooltip says why not.
    void offer(std::optional<Mend> mend);

private:
    Session& session_;
    const Actions& actions_;
    std::optional<Mend> mend_;
};

} // namespace solocron::ui
