#pragma once

#include "job/keys/keys.h"

namespace solocron {

/// Makes each text, list and table of the draft that equals that of [defaults] use the same memory, so that
/// a file's jobs hold one copy between them. No value changes.
void shareWithDefaults(Draft& draft, const Draft& defaults);

} // namespace solocron
