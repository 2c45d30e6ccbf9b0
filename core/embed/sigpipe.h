#pragma once

namespace solocron::embed {

/// Lets this thread write to a broken socket, and leaves the program's disposition of SIGPIPE as it is.
void containSigpipe();

/// Undoes on this thread what it inherited from containSigpipe().
void unblockSigpipe();

} // namespace solocron::embed
