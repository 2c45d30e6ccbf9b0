#include "job/files/crontab.h"

#include "job/files/crontab_doubts.h"
#include "job/files/env_file.h"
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
        const QString zone = zoneNamed(options.zone.isEmpty() ? machineZoneName() : options.zone);
        result_.toml = QString(importedDefaults).arg(zone, options.runOn == RunOn::All ? "all" : "one");
    }

    void add(const Crontab& crontab) {
        fileName_ = crontab.fileName;
        lineNumber_ = 0;
        if (!crontab.whyIgnored.isEmpty()) {
            warn("the file is left out: " + crontab.whyIgnored);
        }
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
        const bool isText = !line.contains(QChar::ReplacementCharacter);
        if (line.startsWith('#')) {
            addComment(isText ? line : QString());
        } else if (!isText) {
            throw InputError("the text is not UTF-8; save the file as UTF-8");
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
        if (const QString doubt = doubtAboutValue(variable.name, variable.value, variables_.keys());
            !doubt.isEmpty()) {
            warn(doubt + ", as under cron; write the value out in full");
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
        for (const QString& warning : job->schedule.warnings() + doubtsAbout(entry, options_.system)) {
            warn(warning);
        }
        result_.toml += '\n' + jobToToml(name, keys) + offeredNotify(variables_);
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
                                   {"overlap", entry.isSingle ? "skip" : ""},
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

QList<Crontab> readCrontabs(const QStringList& paths) {
    QList<Crontab> crontabs;
    for (const QString& path : paths) {
        const QString whyIgnored = whyCronIgnores(path, paths.size() > 1);
        crontabs += {path, whyIgnored.isEmpty() ? readMostlyTextFile(path, 4) : QString(), whyIgnored};
    }
    return crontabs;
}

CrontabImport importCrontabs(const QList<Crontab>& crontabs, const CrontabOptions& options) {
    CrontabImporter importer(options);
    for (const Crontab& crontab : crontabs) {
        importer.add(crontab);
    }
    return importer.result();
}

} // namespace solocron
