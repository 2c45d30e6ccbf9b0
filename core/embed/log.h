#pragma once

namespace solocron::embed {

/// Gives the log its default for a library, unless setLog() came first.
void quietenLogOnce();

} // namespace solocron::embed
