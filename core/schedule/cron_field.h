#pragma once

#include "schedule/cron.h"
#include "schedule/schedule.h"

#include <span>

namespace solocron {

/// What the numbers and names of one cron field are.
struct FieldKind {
    const char* name;
    int lowest;
    int highest;
    /// After how many values it comes round again; 0 if it does not.
    int cycle;
    /// The names of the values from `firstNamed` on.
    std::span<const char* const> names{};
    int firstNamed = 0;
    /// Where `*` starts, if that is not `lowest`.
    std::optional<int> starFrom{};
};

inline constexpr std::array monthNames{"January", "February", "March",     "April",   "May",      "June",
                                       "July",    "August",   "September", "October", "November", "December"};
/// Sunday stands at both ends, since Spring counts from Monday.
inline constexpr std::array weekdayNames{"Sunday",   "Monday", "Tuesday",  "Wednesday",
                                         "Thursday", "Friday", "Saturday", "Sunday"};

/// Reads the items of one field. Each call throws InputError, naming the field.
class CronField {
public:
    CronField(const FieldKind& kind, QString text, Dialect dialect, QStringList& warnings);

    /// What stands between the commas, in upper case.
    QStringList items() const;
    /// One number or name.
    int value(const QString& text) const;
    /// A number within other bounds than the field's, such as that after `#`.
    int number(const QString& text, int lowest, int highest, const QString& what) const;
    /// The values of `*`, `a` or `a-b`, each with an optional `/step`.
    std::vector<int> values(const QString& item) const;
    /// The values of all items.
    Bits bits() const;

    [[noreturn]] void refuse(const QString& reason) const;

private:
    std::pair<int, int> range(const QString& text, bool hasStep) const;
    int step(const QString& text) const;

    const FieldKind& kind_;
    QString text_;
    Dialect dialect_;
    QStringList& warnings_;
};

} // namespace solocron
