#include "job/parameters.h"

#include "job/keys/keys.h"
#include "schedule/wording.h"

#include <QCache>
#include <QRegularExpression>

namespace solocron {
namespace {

constexpr int longestPattern = 1000;
constexpr int mostChoices = 1000;
constexpr Duration longestDelay = 24h * 3660;

/// PCRE2 gives up after this many steps, which take a few milliseconds. Its compiler would count them in
/// another way, and a client and a node must agree.
QRegularExpression wholeValuePattern(const QString& pattern) {
    thread_local QCache<QString, QRegularExpression> compiled(256);
    if (!compiled.contains(pattern)) {
        const QString bounded =
            "(*NO_JIT)(*LIMIT_MATCH=50000)" + QRegularExpression::anchoredPattern(pattern);
        compiled.insert(pattern, new QRegularExpression(bounded));
    }
    return *compiled.object(pattern);
}

QString patternComplaint(const QString& pattern, const QString& value) {
    const QRegularExpressionMatch match = wholeValuePattern(pattern).match(value);
    if (!match.isValid()) {
        return QString("takes too long to check against the pattern %1").arg(inQuotes(pattern));
    }
    const bool isWhole = match.hasMatch() && match.capturedEnd() == value.size();
    return isWhole ? QString()
                   : QString("must match %1, and %2 does not").arg(inQuotes(pattern), inQuotes(value));
}

/// What is wrong with the value, to follow the parameter's name; empty if nothing is.
QString valueComplaint(const Parameter& parameter, const QString& value) {
    if (value.size() > longestParameterValue || value.toUtf8().size() > longestParameterValue) {
        return QString("must be at most %1 bytes").arg(longestParameterValue);
    }
    if (value.contains(QChar::Null) || !value.isValidUtf16()) {
        return "must be valid text, with no null character";
    }
    if (!parameter.choices.isEmpty() && !parameter.choices.contains(value)) {
        constexpr int mostNamed = 12;
        const QStringList more(parameter.choices.size() > mostNamed ? 1 : 0, "another of its choices");
        return "must be " + listed(parameter.choices.mid(0, mostNamed) + more, "or") + ", not " +
               inQuotes(value);
    }
    return parameter.pattern ? patternComplaint(*parameter.pattern, value) : QString();
}

QString readPattern(const Setting& setting) {
    QString pattern = setting.text();
    if (pattern.size() > longestPattern) {
        setting.refuse(QString("must be at most %1 characters").arg(longestPattern));
    }
    // It must hold together by itself, or it could close the group that anchors it.
    for (const QRegularExpression& form : {QRegularExpression(pattern), wholeValuePattern(pattern)}) {
        if (!form.isValid()) {
            setting.refuse("is not a valid regular expression: " + form.errorString());
        }
    }
    return pattern;
}

QStringList readChoices(const Setting& setting) {
    QStringList choices;
    for (const Setting& choice : setting.items()) {
        choices += choice.scalar();
    }
    if (choices.isEmpty() || choices.size() > mostChoices) {
        setting.refuse(QString("must have 1 to %1 values").arg(mostChoices));
    }
    return choices;
}

Parameter readParameter(const Setting& table, bool tolerant) {
    static const QRegularExpression name(R"(\A[A-Za-z][A-Za-z0-9_]{0,63}\z)");
    if (!name.match(table.key()).hasMatch()) {
        table.refuse("cannot be a parameter's name: use a letter, and then up to 63 letters, digits and _");
    }
    if (!table.json().isObject()) {
        table.refuse(R"(must be a table, such as {} or { default = "all" })");
    }
    Parameter parameter{.name = table.key()};
    for (const Setting& member : table.members()) {
        if (member.key() == u"default") {
            parameter.defaultValue = member.scalar();
        } else if (member.key() == u"pattern") {
            parameter.pattern = readPattern(member);
        } else if (member.key() == u"choices") {
            parameter.choices = readChoices(member);
        } else if (member.key() == u"description") {
            parameter.description = member.content();
        } else if (!tolerant) {
            member.refuseAsUnknown({"choices", "default", "description", "pattern"});
        }
    }
    return parameter;
}

void checkOwnValues(const Setting& table, const Parameter& parameter) {
    for (const QString& choice : parameter.choices) {
        if (const QString complaint = valueComplaint(parameter, choice); !complaint.isEmpty()) {
            table.refuse("has a choice that " + complaint);
        }
    }
    const QString complaint =
        parameter.defaultValue ? valueComplaint(parameter, *parameter.defaultValue) : "";
    if (!complaint.isEmpty()) {
        table.refuse("has a default that " + complaint);
    }
}

/// In any letter case, since a command gets the name in capitals.
const Parameter* findParameter(const std::vector<Parameter>& parameters, const QString& name) {
    const auto found = std::ranges::find_if(parameters, [&name](const Parameter& parameter) {
        return parameter.name.compare(name, Qt::CaseInsensitive) == 0;
    });
    return found == parameters.end() ? nullptr : &*found;
}

bool areTooLong(const TextMap& values) {
    qsizetype bytes = 0;
    for (const QString& value : values) {
        bytes += value.toUtf8().size();
    }
    return bytes > longestParameterValues;
}

FieldError undeclaredParameter(const Job& job, const QString& name) {
    QStringList names;
    for (const Parameter& parameter : job.params) {
        names += parameter.name;
    }
    return {"params." + name.left(64),
            QString("%1 has no parameter %2; it has %3")
                .arg(job.name, inQuotes(name), names.isEmpty() ? "none" : listed(names))};
}

FieldError wrongParameter(const Job& job, const Parameter& parameter, const QString& complaint) {
    return {"params." + parameter.name,
            QString("the parameter %1 of %2 %3").arg(parameter.name, job.name, complaint)};
}

void checkTiming(const Demand& demand) {
    if (demand.at && demand.in) {
        throw FieldError("in", "give a time or a delay, not both");
    }
    if (demand.in && (*demand.in < 0ms || *demand.in > longestDelay)) {
        throw FieldError("in", "a delay must be from 0 to 10 years");
    }
    // The wall clock is near enough to catch a slip of centuries.
    if (demand.at && (*demand.at < Instant() || *demand.at > wallClock() + longestDelay)) {
        throw FieldError("at", "a run's time must be after 1970, and at most 10 years ahead");
    }
    if (demand.force && (demand.at || demand.in)) {
        throw FieldError(demand.at ? "at" : "in",
                         "a run with a time cannot be forced: it is accepted while the "
                         "job is paused, and starts once the pause has ended");
    }
}

} // namespace

void readParameters(const Setting& table, Draft& draft) {
    std::vector<Parameter> parameters;
    for (const Setting& member : table.members()) {
        if (member.json() == false) {
            continue;
        }
        if (const Parameter* twin = findParameter(parameters, member.key())) {
            member.refuse("differs from " + twin->name + " only in letter case");
        }
        if (std::ssize(parameters) == mostParameters) {
            table.refuse(QString("must have at most %1 parameters").arg(mostParameters));
        }
        parameters.push_back(readParameter(member, draft.tolerant));
        if (!draft.tolerant) {
            checkOwnValues(member, parameters.back());
        }
    }
    draft.job.params = std::move(parameters);
    if (areTooLong(withDefaultValues(draft.job, {}))) {
        table.refuse(QString("has defaults of more than %1 bytes together").arg(longestParameterValues));
    }
}

void checkForRequiredParameters(const Job& job, bool hasSchedule) {
    for (const Parameter& parameter : job.params) {
        if (!parameter.defaultValue && (hasSchedule || !job.after.isEmpty())) {
            throw KeyError(
                {"params", parameter.name},
                QString("params.%1 has no default, so only a trigger can run the job; give it one, or "
                        "remove %2")
                    .arg(parameter.name, hasSchedule ? "schedule" : "after"));
        }
    }
}

TextMap checkedParameters(const Job& job, const TextMap& given) {
    TextMap values;
    for (const auto& [name, value] : given.asKeyValueRange()) {
        const Parameter* parameter = findParameter(job.params, name);
        if (parameter == nullptr) {
            throw undeclaredParameter(job, name);
        }
        const QString complaint =
            values.contains(parameter->name) ? "is given twice" : valueComplaint(*parameter, value);
        if (!complaint.isEmpty()) {
            throw wrongParameter(job, *parameter, complaint);
        }
        values.insert(parameter->name, value);
    }
    for (const Parameter& parameter : job.params) {
        if (!parameter.defaultValue && !values.contains(parameter.name)) {
            const QString hint =
                parameter.description.isEmpty() ? "" : ": " + parameter.description.left(200);
            throw wrongParameter(job, parameter, "needs a value" + hint);
        }
    }
    if (areTooLong(withDefaultValues(job, values))) {
        throw FieldError(
            "params",
            QString("a run's parameters must be at most %1 bytes together").arg(longestParameterValues));
    }
    return values;
}

TextMap withDefaultValues(const Job& job, TextMap values) {
    for (const Parameter& parameter : job.params) {
        if (parameter.defaultValue && !values.contains(parameter.name)) {
            values.insert(parameter.name, *parameter.defaultValue);
        }
    }
    return values;
}

void checkRunKey(const QString& key) {
    const auto isControl = [](QChar character) { return character.category() == QChar::Other_Control; };
    if (key.isEmpty() || key.toUtf8().size() > longestRunKey || !key.isValidUtf16() ||
        std::ranges::any_of(key, isControl)) {
        throw FieldError(
            "key", QString("a key must be 1 to %1 bytes, with no control character").arg(longestRunKey));
    }
}

Demand checkedDemand(const Job& job, Demand demand) {
    checkTiming(demand);
    if (demand.key) {
        checkRunKey(*demand.key);
    }
    demand.params = checkedParameters(job, demand.params);
    return demand;
}

} // namespace solocron
