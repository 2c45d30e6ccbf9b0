#include "run/cost/kernel_text.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

namespace solocron::run {

QByteArray readKernelText(const QByteArray& path) {
    const int file = open(path.constData(), O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return {};
    }
    std::array<char, 4096> bytes;
    const qsizetype count = read(file, bytes.data(), bytes.size());
    close(file);
    return {bytes.data(), std::max<qsizetype>(count, 0)};
}

bool writeKernelText(const QByteArray& path, const QByteArray& text) {
    const int file = open(path.constData(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (file < 0) {
        return false;
    }
    const bool isWritten = write(file, text.constData(), text.size()) == text.size();
    const int error = errno;
    close(file);
    errno = error;
    return isWritten;
}

std::optional<qint64> numberAfter(const QByteArray& text, const QByteArray& label) {
    const qsizetype line = text.startsWith(label) ? 0 : text.indexOf('\n' + label);
    if (line < 0) {
        return {};
    }
    const char* const begin = text.constData() + text.indexOf(label, line) + label.size();
    char* end = nullptr;
    const qint64 number = std::strtoll(begin, &end, 10);
    return end == begin ? std::nullopt : std::optional(number);
}

} // namespace solocron::run
