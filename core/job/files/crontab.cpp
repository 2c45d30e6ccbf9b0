#include "job/files/crontab.h"

#include "job/files/crontab_line.h"
#include "job/files/job_writer.h"
#include "job/files/text_file.h"
#include "job/keys/definition.h"
#include "job/keys/notify_keys.h"
#include "schedule/zone.h"

#include <QRegularExpression>

namespace solocron {
namespace {

constexpr const char* importedDefaults = R"([defaults]
zone = "%1"
run_on = "%2"
overlap = "allow"  # as in cron; "skip" lets one run end before the next starts
max_late = "5m"  # cron does not make up for what it missed while it was down
dir = "~"
)";

/// Why a variable that steers some cron has another effect here; empty for any other variable.
QString caveatAbout(const CrontabVariable& variable) {
    static const QMap<QString, QString> caveats{
        {"MAILTO", "sends no mail by itself: each job below it has a notify line in a comment, which mails "
                   "failures once you enable it and set SMTP_URL"},
        {"CONTENT_TYPE", "has no equivalent: mail is always plain text in UTF-8"},
        {"CONTENT_TRANSFER_ENCODING", "has no equivalent: mail is always plain text in UTF-8"},
        {"RANDOM_DELAY", "delays nothing; spread is the nearest equivalent"},
        {"LOGNAME", "is left out, since cron does not let a crontab change it"},
        {"CRON_TZ", "sets the zone of the jobs below it, as in cronie; Debian's cron ignores it"}};
    const bool turnsMailOff = variable.name == "MAILTO" && variable.value.isEmpty();
    const QString caveat = turnsMailOff ? QString() : caveats.value(variable.name);
    return caveat.isEmpty() ? caveat : variable.name + ' ' + caveat;
}

/// A name alone is a user of the mail server's machine. What is no address is left out.
QStringList mailAddressesIn(const QString& list) {
    static const QRegularExpression separator(R"([\s,;]+)");
    QStringList addresses;
    for (const QString& word : list.split(separator, Qt::SkipEmptyParts)) {
        if (const QString address = word.contains('@') ? word : word + "@localhost"; isMailAddress(address)) {
            addresses += address;
        }
    }
    return addresses;
}

/// A comment, since only the user knows the mail server. Empty without a MAILTO.
QString offeredNotify(const QJsonObject& variables) {
    const QStringList to = mailAddressesIn(variables[u"MAILTO"].toString());
    if (to.isEmpty()) {
        return {};
    }
    const QString from =
        mailAddressesIn(variables[u"MAILFROM"].toString()).value(0, "cron@" + to.first().section('@', 1));
    return "# notify = { url = \"${SMTP_URL}\", from = \"" + from + "\", to = [\"" + to.join("\", \"") +
           "\"] }\n";
}

class CrontabImporter {
public:
    explicit CrontabImporter(const CrontabOptions& options) : options_(options) {
        const QString zone = zoneNamed(options.zone.isEmpty() ? hostZoneName() : options.zone);
        result_.toml = QString(importedDefaults).arg(zone, options.runOn == RunOn::All ? "all" : "one");
    }

    void add(const Crontab& crontab) {
        fileName_ = crontab.fileName;
        lineNumber_ = 0;
        variables_ = {{"SHELL", "/bin/sh"}, {"PATH", "/usr/bin:/bin"}};
        comment_.clear();
        for (const QString& line : withPlainLineEnds(crontab.text).split('\n')) {
            ++lineNumber_;
            try {
                addLine(line.mid(std::ranges::find_if(line, [](QChar c) { return !c.isSpace(); }) -
                                 line.begin()));
            } catch (const InputError& error) {
                throw InputError(atLine(fileName_, lineNumber_, error.message()));
            }
        }
    }

    const CrontabImport& result() const { return result_; }

private:
    void warn(const QString& message) { result_.warnings += atLine(fileName_, lineNumber_, message); }

    void addLine(const QString& line) {
        if (line.startsWith('#')) {
            addComment(line);
        } else if (!line.isEmpty()) {
            const auto variable = readCrontabVariable(line);
            variable ? setVariable(*variable) : addEntry(readCrontabEntry(line, options_.system));
            comment_.clear();
        }
        afterBlank_ = line.isEmpty();
    }

    /// A description is the last block of comments, less column headings and lines that are switched off.
    void addComment(const QString& line) {
        static const QRegularExpression marks(R"(\A#+)");
        static const QRegularExpression noProse(
            R"(\A(m h dom mon dow|([\d*][\d*,/-]* ){3}\S+ \S+ \S|@[a-z]+ \S))");
        const QString text = QString(line).remove(marks).simplified();
        if (afterBlank_ || text.contains(noProse)) {
            comment_.clear();
        }
        if (!text.isEmpty() && !text.contains(noProse)) {
            comment_ += text;
        }
    }

    void setVariable(const CrontabVariable& variable) {
        if (variable.name == "CRON_TZ" && !variable.value.isEmpty()) {
            zoneNamed(variable.value);
        }
        if (const QString caveat = caveatAbout(variable); !caveat.isEmpty()) {
            warn(caveat);
        }
        if (variable.name != "LOGNAME") {
            variables_.insert(variable.name, variable.value);
        }
    }

    void addEntry(CrontabEntry entry) {
        if (entry.schedule.toLower() == "@reboot") {
            warn("@reboot has no equivalent, so this line is left out; use a systemd unit");
            return;
        }
        entry.user = options_.system ? entry.user : options_.user;
        const QString name = unusedName(nameForEntry(entry));
        const QJsonObject keys = keysFor(entry);
        const JobPtr job = defineJob(name, keys, Work::Own, {});
        for (const QString& warning : job->schedule.warnings() + doubtsAbout(entry)) {
            warn(warning);
        }
        result_.toml += '\n' + jobToToml(name, keys) + offeredNotify(variables_);
    }

    QStringList doubtsAbout(const CrontabEntry& entry) const {
        QStringList doubts;
        if (goesBeyondCron(entry.schedule)) {
            doubts +=
                "Debian's cron does not run a range that wraps, or a step without a range; Solocron does";
        }
        if (!options_.system && entry.command.simplified().startsWith("root ")) {
            doubts += "the command starts with \"root\"; if that is a user column, use --system";
        }
        return doubts;
    }

    QString unusedName(const QString& name) {
        const int uses = ++nameUses_[name];
        return uses == 1 ? name : name + '-' + QString::number(uses);
    }

    QJsonObject keysFor(const CrontabEntry& entry) const {
        QJsonObject keys{{"schedule", entry.schedule}, {"command", entry.command}, {"env", variables_}};
        const QString shell = variables_["SHELL"].toString();
        const QString zone = variables_["CRON_TZ"].toString();
        const TextMap optionalKeys{{"description", comment_.join(' ')},
                                   {"user", entry.user},
                                   {"stdin", entry.input},
                                   {"shell", shell == "/bin/sh" ? "" : shell},
                                   {"dir", variables_["HOME"].toString()},
                                   {"zone", zone.isEmpty() ? zone : zoneNamed(zone)}};
        for (const auto& [key, value] : optionalKeys.asKeyValueRange()) {
            if (!value.isEmpty()) {
                keys.insert(key, value);
            }
        }
        return keys;
    }

    const CrontabOptions& options_;
    CrontabImport result_;
    QHash<QString, int> nameUses_;

    QString fileName_;
    qint64 lineNumber_ = 0;
    QJsonObject variables_;
    QStringList comment_;
    bool afterBlank_ = false;
};

} // namespace

Crontab readCrontab(const QString& path) {
    return {path, readTextFile(path, 4)};
}

CrontabImport importCrontabs(const QList<Crontab>& crontabs, const CrontabOptions& options) {
    CrontabImporter importer(options);
    for (const Crontab& crontab : crontabs) {
        importer.add(crontab);
    }
    return importer.result();
}

} // namespace solocron
