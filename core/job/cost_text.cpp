#include "job/cost_text.h"

#include <array>

namespace solocron {

QString formatSize(qint64 bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB"};
    auto amount = double(bytes);
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) {
        amount /= 1024;
    }
    return (amount < 100 ? QString::number(amount, 'g', 3) : QString::number(amount, 'f', 0)) +
           units.at(unit);
}

QString formatProgress(const RunProgress& progress) {
    QString count = progress.done ? QString::number(*progress.done) : QString();
    if (progress.done && progress.total) {
        count += '/' + QString::number(*progress.total);
    }
    return (count + ' ' + progress.text).trimmed();
}

} // namespace solocron
