#include "schedule/wording.h"

#include "base/text.h"

namespace solocron {

QString inQuotes(const QString& text) {
    constexpr qsizetype longest = 110;
    return '"' + printable(text.left(longest)) + (text.size() > longest ? "...\"" : "\"");
}

QString listed(const QStringList& items, const QString& conjunction) {
    if (items.size() < 2) {
        return items.value(0);
    }
    return items.first(items.size() - 1).join(", ") + ' ' + conjunction + ' ' + items.last();
}

} // namespace solocron
