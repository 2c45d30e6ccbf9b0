#include "cli/shared/fitting/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cwchar>

namespace solocron::cli {
namespace {

constexpr int narrowestTerminal = 20;
constexpr int usualTerminal = 80;

/// How much of the text, and at least one character, fits in `width` columns.
qsizetype lengthThatFits(const QString& text, int width) {
    qsizetype length = 0;
    while (length < text.size()) {
        const qsizetype step = text[length].isHighSurrogate() ? 2 : 1;
        width -= widthOf(text.mid(length, step));
        if (width < 0 && length > 0) {
            break;
        }
        length += step;
    }
    return std::min(length, text.size());
}

} // namespace

std::optional<int> terminalWidth() {
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) {
        return {};
    }
    const int chosen = qEnvironmentVariableIntValue("COLUMNS");
    return std::max(narrowestTerminal, chosen > 0 ? chosen : size.ws_col > 0 ? size.ws_col : usualTerminal);
}

int widthOf(const QString& text) {
    const std::wstring wide = text.toStdWString();
    const int width = wcswidth(wide.c_str(), wide.size());
    return width < 0 ? static_cast<int>(wide.size()) : width;
}

QStringList wrapped(const QString& text, int width) {
    if (widthOf(text) <= width) {
        return {text};
    }
    QStringList lines;
    for (QString rest = text; !rest.isEmpty();) {
        const qsizetype fitting = lengthThatFits(rest, width);
        const qsizetype space = fitting == rest.size() ? -1 : rest.lastIndexOf(' ', fitting);
        lines += rest.left(space > 0 ? space : fitting);
        rest = rest.mid(space > 0 ? space + 1 : fitting);
    }
    return lines;
}

} // namespace solocron::cli
