#include "run/progress_scanner.h"

#include "base/text.h"

#include <QRegularExpression>

#include <algorithm>
#include <cstring>

namespace solocron::run {
namespace {

constexpr QByteArrayView progressMarker = "::progress";
constexpr QByteArrayView utf8Mark = "\xEF\xBB\xBF";
constexpr qsizetype longestProgressLine = 1024;
constexpr qsizetype longestProgressText = 200;

QByteArrayView startOf(QByteArrayView bytes, qsizetype most) {
    return bytes.first(std::min(bytes.size(), most));
}

bool isBlank(char byte) {
    return byte == ' ' || byte == '\t';
}

QString progressTextOf(const QString& written) {
    QString text = printable(written).left(longestProgressText);
    // Half a character would be stored as JSON that Redis cannot read.
    text.chop(!text.isEmpty() && text.back().isHighSurrogate() ? 1 : 0);
    return text;
}

} // namespace

/// Most output has no such line, so it is searched and not split.
void ProgressScanner::append(QByteArrayView bytes) {
    const qsizetype firstBreak = bytes.indexOf('\n');
    unfinished_.append(
        startOf(firstBreak < 0 ? bytes : bytes.first(firstBreak), longestProgressLine - unfinished_.size()));
    if (firstBreak < 0) {
        return;
    }
    consider(unfinished_);
    const char* const lastBreak = bytes.data() + bytes.lastIndexOf('\n');
    for (const char* at = bytes.data() + firstBreak; at < lastBreak;) {
        const auto* const found = static_cast<const char*>(memmem(at, lastBreak - at, "\n::", 3));
        if (found == nullptr) {
            break;
        }
        at = std::find(found + 1, lastBreak, '\n');
        consider(startOf({found + 1, at}, longestProgressLine));
    }
    unfinished_.resize(0);
    unfinished_.append(startOf({lastBreak + 1, bytes.data() + bytes.size()}, longestProgressLine));
}

void ProgressScanner::consider(QByteArrayView line) {
    line = line.sliced(line.startsWith(utf8Mark) ? utf8Mark.size() : 0);
    const qsizetype length = progressMarker.size();
    if (line.size() <= length || !isBlank(line[length]) ||
        line.first(length).compare(progressMarker, Qt::CaseInsensitive) != 0) {
        return;
    }
    if (const QByteArrayView rest = line.sliced(length).trimmed(); !rest.isEmpty()) {
        latest_ = rest.toByteArray();
    }
}

void ProgressScanner::set(RunProgress progress) {
    progress.text = progressTextOf(progress.text.left(longestProgressLine));
    given_ = std::move(progress);
    latest_.clear();
}

std::optional<RunProgress> ProgressScanner::latest() const {
    if (latest_.isEmpty()) {
        return given_;
    }
    // Lua keeps 14 digits.
    static const QRegularExpression count(R"(^([0-9]{1,14})(?:/([0-9]{1,14})|(?:\.[0-9]+)?(%))?(?:\s+|$))");
    const QString line = QString::fromUtf8(latest_);
    const QRegularExpressionMatch match = count.match(line);
    RunProgress progress{.text = progressTextOf(line.sliced(match.capturedLength()))};
    if (match.hasMatch()) {
        progress.done = match.captured(1).toLongLong();
    }
    if (match.hasCaptured(2) || match.hasCaptured(3)) {
        progress.total = match.hasCaptured(2) ? match.captured(2).toLongLong() : 100;
    }
    return progress;
}

} // namespace solocron::run
