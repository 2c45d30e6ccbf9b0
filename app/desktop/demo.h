#pragma once

#include "ui/session/target.h"

namespace solocron::desktop {

/// Starts a throwaway Redis and four nodes with sample jobs, which have a bad night. They go, with their
/// files, when the target's companion does. Throws Error.
ui::Target startDemo();

/// Prints each run of the target as it ends, until the application quits. Returns the exit status.
int printRuns(const ui::Target& target);

} // namespace solocron::desktop
