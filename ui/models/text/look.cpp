#include "ui/models/text/look.h"

namespace solocron::ui {

Look lookOf(Outcome outcome) {
    switch (outcome) {
    case Outcome::Queued:
        return {Glyph::Clock, Tone::Muted};
    case Outcome::Running:
        return {Glyph::Dot, Tone::Busy};
    case Outcome::Succeeded:
        return {Glyph::Check, Tone::Good};
    case Outcome::Failed:
        return {Glyph::Cross, Tone::Bad};
    case Outcome::TimedOut:
        return {Glyph::Hourglass, Tone::Bad};
    case Outcome::Cancelled:
        return {Glyph::Slash, Tone::Muted};
    case Outcome::Lost:
        return {Glyph::Question, Tone::Bad};
    case Outcome::Skipped:
        return {Glyph::Skip, Tone::Muted};
    case Outcome::Missed:
        return {Glyph::Alert, Tone::Warning};
    case Outcome::Unknown:
        break;
    }
    return {Glyph::Ring, Tone::Muted};
}

bool wentWrong(Outcome outcome) {
    const Tone tone = lookOf(outcome).tone;
    return tone == Tone::Bad || tone == Tone::Warning;
}

} // namespace solocron::ui
