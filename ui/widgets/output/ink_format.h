#pragma once

#include "ui/models/text/terminal.h"

#include <QTextCharFormat>

namespace solocron::ui {

/// The ink in the scheme that is in use. A colour that could not be read on its ground is moved until it can.
QTextCharFormat formatOf(const Ink& ink);

} // namespace solocron::ui
