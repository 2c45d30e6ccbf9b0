#include "schedule/cron_field.h"

#include "base/error.h"
#include "schedule/wording.h"

namespace solocron {
namespace {

bool isDigits(const QString& text) {
    return !text.isEmpty() && std::ranges::all_of(text, [](QChar c) { return c >= '0' && c <= '9'; });
}

std::optional<int> valueNamed(const FieldKind& kind, const QString& text) {
    const auto found = std::ranges::find_if(kind.names, [&](const char* name) {
        return text.size() >= 3 && QLatin1String(name).startsWith(text, Qt::CaseInsensitive);
    });
    return found == kind.names.end() ? std::nullopt
                                     : std::optional(kind.firstNamed + int(found - kind.names.begin()));
}

} // namespace

CronField::CronField(const FieldKind& kind, QString text, Dialect dialect, QStringList& warnings)
    : kind_(kind), text_(std::move(text)), dialect_(dialect), warnings_(warnings) {}

QStringList CronField::items() const {
    QStringList items = text_.toUpper().split(',');
    if (items.contains(QString())) {
        refuse("the list has an empty item");
    }
    return items;
}

int CronField::value(const QString& text) const {
    if (const auto named = valueNamed(kind_, text)) {
        return *named;
    }
    if (text == "?") {
        refuse("? belongs only in the two day fields of the spring and quartz dialects, by itself");
    }
    if (!kind_.names.empty() && !text.isEmpty() && !isDigits(text)) {
        refuse(inQuotes(text) + " is neither a number nor a name such as " +
               QString(kind_.names[1]).left(3).toUpper());
    }
    return number(text, kind_.lowest, kind_.highest, "a value");
}

int CronField::number(const QString& text, int lowest, int highest, const QString& what) const {
    if (!isDigits(text)) {
        refuse(text.isEmpty() ? what + " is missing" : inQuotes(text) + " is not a number");
    }
    bool fits = false;
    const int number = text.toInt(&fits);
    if (!fits || number < lowest || number > highest) {
        refuse(QString("%1 must be from %2 to %3, not ").arg(what).arg(lowest).arg(highest) + text.left(20));
    }
    return number;
}

std::vector<int> CronField::values(const QString& item) const {
    const qsizetype slash = item.indexOf('/');
    const auto [first, last] = range(slash < 0 ? item : item.left(slash), slash >= 0);
    const int stride = slash < 0 ? 1 : step(item.mid(slash + 1));
    std::vector<int> values;
    for (int each = first; each <= last; each += stride) {
        values.push_back(each > kind_.highest ? each - kind_.cycle : each);
    }
    return values;
}

Bits CronField::bits() const {
    Bits set = 0;
    for (const QString& item : items()) {
        for (const int each : values(item)) {
            set |= bit(each);
        }
    }
    return set;
}

void CronField::refuse(const QString& reason) const {
    throw InputError(QString("in the ") + kind_.name + " field " + inQuotes(text_) + ", " + reason);
}

/// A range that wraps ends past the field's highest value.
std::pair<int, int> CronField::range(const QString& text, bool hasStep) const {
    if (text == "*" || (text.isEmpty() && dialect_ == Dialect::Quartz)) {
        return {kind_.starFrom.value_or(kind_.lowest), kind_.highest};
    }
    const qsizetype dash = text.indexOf('-');
    if (dash < 0) {
        const int only = value(text);
        return {only, hasStep ? kind_.highest : only};
    }
    const int first = value(text.left(dash));
    const int last = value(text.mid(dash + 1));
    if (last < first && kind_.cycle == 0) {
        refuse("the range runs backwards");
    }
    return {first, last < first ? last + kind_.cycle : last};
}

int CronField::step(const QString& text) const {
    const int step = number(text, 1, 1'000'000, "the step");
    if (kind_.cycle > 0 && step > kind_.cycle) {
        warnings_ += QString("the step %1 is larger than the %2 field, so only its first value matches; "
                             "for a steady interval, use @every")
                         .arg(step)
                         .arg(kind_.name);
    }
    return step;
}

} // namespace solocron
