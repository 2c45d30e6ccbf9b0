#pragma once

#include "cli/shared/console_command.h"
#include "client/lookup/output_search.h"

namespace solocron::cli {

/// `logs --grep`: prints the matching lines, and on standard error what the search could not see.
void printMatchingLines(Console& console, const client::OutputQuery& query, bool json);

} // namespace solocron::cli
