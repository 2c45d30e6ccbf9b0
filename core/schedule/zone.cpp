#include "schedule/zone.h"

#include "base/error.h"
#include "schedule/tally.h"
#include "schedule/wording.h"

#include <QDir>
#include <QTimeZone>

#include <cctz/time_zone.h>

#include <map>
#include <mutex>

namespace solocron {
namespace {

/// The node that a wheel or a jar carries has zones beside it, for a machine with none.
QString zoneFolder() {
    if (!qEnvironmentVariableIsEmpty("TZDIR")) {
        return QDir(qEnvironmentVariable("TZDIR")).absolutePath();
    }
    const QDir system("/usr/share/zoneinfo");
    const QDir carried(QFileInfo(QFile::symLinkTarget("/proc/self/exe")).path() + "/../share/zoneinfo");
    return (system.exists("Europe") || !carried.exists("Europe") ? system : carried).path();
}

/// Only what is listed in the zone folder passes, so a name cannot reach any other file.
std::optional<QString> properZoneName(const QString& name) {
    // These differ from one machine to the next, or count leap seconds.
    static const QStringList notZones{"localtime", "posixrules", "right"};
    QStringList found;
    for (const QString& part : name.split('/')) {
        const QStringList entries =
            QDir(zoneFolder() + '/' + found.join('/')).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
        const auto entry = std::ranges::find_if(
            entries, [&](const QString& each) { return each.compare(part, Qt::CaseInsensitive) == 0; });
        if (entry == entries.end() || notZones.contains(*entry)) {
            return {};
        }
        found += *entry;
    }
    return found.join('/');
}

std::vector<ZonePeriod> periodsOf(const cctz::time_zone& zone) {
    std::chrono::sys_seconds at(-std::chrono::days(2));
    std::vector<ZonePeriod> periods;
    for (cctz::time_zone::civil_transition change;; at = zone.lookup(change.to).trans) {
        periods.push_back({epochMs(at), zone.lookup(at).offset * secondMs});
        if (epochMs(at) > calendarEndMs || !zone.next_transition(at, &change) ||
            zone.lookup(change.to).trans <= at) {
            return periods;
        }
    }
}

Zone readZone(const QString& name) {
    if (name.compare("UTC", Qt::CaseInsensitive) == 0) {
        return {"UTC", periodsOf(cctz::utc_time_zone())};
    }
    const auto proper = properZoneName(name);
    if (cctz::time_zone zone;
        proper && cctz::load_time_zone((zoneFolder() + '/' + *proper).toStdString(), &zone)) {
        return {*proper, periodsOf(zone)};
    }
    if (!QDir(zoneFolder()).exists("Europe")) {
        throw InputError("cannot read the zone " + inQuotes(name) + ": there is no time zone data in " +
                         zoneFolder() + "; install tzdata");
    }
    throw InputError(
        "unknown zone " + inQuotes(name) + "; use an IANA name such as Europe/Berlin or UTC" +
        (QDir(zoneFolder()).exists("US/Eastern")
             ? ""
             : ". An old name, such as US/Eastern or Asia/Calcutta, needs the package tzdata-legacy"));
}

} // namespace

const Zone& loadZone(const QString& name) {
    static std::mutex mutex;
    // Never destroyed, since a node's thread may still be running while the program exits.
    static auto& zones = *new std::map<QString, Zone>;
    const QString key = name.trimmed().toLower();
    const std::scoped_lock lock(mutex);
    const auto known = zones.find(key);
    return known != zones.end() ? known->second : zones.emplace(key, readZone(name.trimmed())).first->second;
}

QString zoneNamed(const QString& name) {
    return loadZone(name).name;
}

QString hostZoneName() {
    return QString::fromUtf8(QTimeZone::systemTimeZoneId());
}

QString machineZoneName() {
    if (const QString link = QFile::symLinkTarget("/etc/localtime"); link.contains("/zoneinfo/")) {
        return link.section("/zoneinfo/", -1);
    }
    QFile named("/etc/timezone");
    return named.open(QFile::ReadOnly) ? QString::fromUtf8(named.readLine()).trimmed() : "UTC";
}

} // namespace solocron
