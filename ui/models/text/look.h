#pragma once

#include "job/run.h"

namespace solocron::ui {

/// What a colour means. The theme picks the colour.
enum class Tone { Normal, Muted, Good, Bad, Warning, Busy };

/// Every state has a shape of its own, so that none is told by colour alone.
enum class Glyph {
    None,
    Check,
    Cross,
    Hourglass,
    Slash,
    Question,
    Skip,
    Alert,
    Clock,
    Dot,
    Ring,
    Play,
    Stop,
    Pause,
    PauseAll,
    Resume,
    Plus,
    List,
    Server,
    Lock,
    Unlock,
    Lanes,
    Terminal,
    Pulse,
    Search,
    Plug,
    Drain,
    Copy,
    Back,
    Save,
    ZoomIn,
    ZoomOut,
    Again,
};

struct Look {
    Glyph glyph = Glyph::None;
    Tone tone = Tone::Normal;
    bool operator==(const Look&) const = default;
};

Look lookOf(Outcome outcome);

/// Failed, timed out, lost or missed.
bool wentWrong(Outcome outcome);

} // namespace solocron::ui
