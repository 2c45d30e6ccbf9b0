#include "job/files/job_file.h"

#include "base/text.h"
#include "job/files/job_set.h"
#include "job/files/size_budget.h"
#include "job/files/text_file.h"
#include "job/files/toml_reader.h"
#include "job/files/unknown_keys.h"
#include "job/keys/definition.h"
#include "job/keys/keys.h"
#include "job/keys/notify_keys.h"
#include "job/keys/placeholder_check.h"
#include "schedule/wording.h"

#include <QDir>

namespace solocron {
namespace {

constexpr qint64 largestJobFileMiB = 64;
constexpr qsizetype mostWarnings = 100;

using TomlEntry = std::pair<const toml::key*, toml::node*>;

std::vector<TomlEntry> inWrittenOrder(toml::table& table) {
    std::vector<TomlEntry> entries;
    for (auto&& [key, node] : table) {
        entries.emplace_back(&key, &node);
    }
    std::ranges::sort(
        entries, [](TomlEntry a, TomlEntry b) { return a.first->source().begin < b.first->source().begin; });
    return entries;
}

/// `[jobs.db.dump]` is to TOML a table within the job "db".
QString hintAboutDots(const QString& name, const QJsonObject& own, const KeyError& error) {
    const QString key = error.path.value(0);
    const bool isTable = own[key].isObject() && !jobKeys().contains(key);
    return isTable ? "; a name with a dot needs quotes, as in [jobs." + inQuotes(name + '.' + key) + ']' : "";
}

/// Gathers the jobs of one file after another.
class JobLoader {
public:
    explicit JobLoader(const JobObserver& observer) : observer_(observer) {}

    void addFile(const QString& text, const QString& fileName) {
        fileName_ = fileName;
        folder_ = QFileInfo(fileName).absolutePath();
        root_ = parseToml(text, fileName);
        readTopLevel();
        toml::table* jobs = root_["jobs"].as_table();
        if (!jobs || jobs->empty()) {
            if (!root_.contains("cluster")) {
                warn(atLine(fileName, 0, "the file has no jobs"));
            }
            return;
        }
        budget_.addFile(fileName, *jobs, root_["defaults"].as_table());
        for (const auto& [key, node] : inWrittenOrder(*jobs)) {
            addJob(QString::fromStdString(std::string(key->str())), key->source().begin.line, *node);
            // The next jobs reuse this memory, which lowers the peak for a large file.
            node->as_table()->clear();
        }
    }

    void warn(const QString& warning) {
        if (++warningCount_ <= mostWarnings) {
            set_.warnings += warning;
        }
    }

    JobSet finish() {
        const auto placeOf = [this](size_t index) {
            return printable(places_[index].first) + ':' + QString::number(places_[index].second);
        };
        checkPlacedJobs(set_.jobs, placeOf, [this](const QString& warning) { warn(warning); });
        if (warningCount_ > mostWarnings) {
            set_.warnings += QString("and %1 more warnings").arg(warningCount_ - mostWarnings);
        }
        return std::move(set_);
    }

private:
    [[noreturn]] void refuse(const QStringList& path, const QString& message) const {
        throw InputError(atLine(fileName_, lineOfKey(root_, path), message));
    }

    /// Names all of the file's at once. The jobs that have been read had none.
    [[noreturn]] void refuseUnknownKeys() {
        constexpr qsizetype most = 20;
        QStringList faults;
        const auto look = [&](const QStringList& place, const QString& subject, const toml::node& node) {
            const QJsonObject own = faults.size() < most ? tomlToJson(node).toObject() : QJsonObject();
            for (const UnknownKey& error : unknownKeysIn(own, most - faults.size())) {
                faults += atLine(fileName_, lineOfKey(root_, place + error.path),
                                 subject + error.message() +
                                     (place.size() > 1 ? hintAboutDots(place.last(), own, error) : ""));
            }
        };
        if (const toml::node* defaults = root_.get("defaults")) {
            look({"defaults"}, "defaults: ", *defaults);
        }
        if (toml::table* jobs = root_["jobs"].as_table()) {
            for (const auto& [key, node] : inWrittenOrder(*jobs)) {
                const QString name = QString::fromStdString(std::string(key->str()));
                look({"jobs", name}, "job " + inQuotes(name) + ": ", *node);
            }
        }
        throw InputError(faults.join(". "));
    }

    void readTopLevel() {
        defaults_ = {};
        defaultValues_ = {};
        for (const auto& [key, node] : root_) {
            const QString name = QString::fromStdString(std::string(key.str()));
            if (name != "jobs" && name != "defaults" && name != "cluster") {
                refuse({name}, "unknown key " + inQuotes(name) +
                                   "; a job file holds [defaults], [cluster] and [jobs.NAME]");
            }
            if (!node.is_table()) {
                refuse({name},
                       name + " must be a table, written [" + name + (name == "jobs" ? ".NAME]" : "]"));
            }
            if (name == "defaults") {
                readDefaults(node);
            } else if (name == "cluster") {
                readCluster(node);
            }
        }
    }

    void readCluster(const toml::node& node) {
        if (!clusterFile_.isEmpty()) {
            refuse({"cluster"}, "a node's files can have only one [cluster], and " + printable(clusterFile_) +
                                    " has one already");
        }
        clusterFile_ = fileName_;
        try {
            set_.clusterNotify = readClusterKeys(tomlToJson(node));
        } catch (const KeyError& error) {
            refuse(QStringList{"cluster"} + error.path, "cluster: " + error.message());
        }
    }

    void readDefaults(const toml::node& node) {
        defaults_ = tomlToJson(node).toObject();
        try {
            defaultValues_ = readKeys(defaults_);
        } catch (const UnknownKey&) {
            refuseUnknownKeys();
        } catch (const KeyError& error) {
            refuse(QStringList{"defaults"} + error.path, "defaults: " + error.message());
        }
    }

    void addJob(const QString& name, qint64 line, const toml::node& node) {
        if (!node.is_table()) {
            refuse({"jobs", name},
                   inQuotes(name) + " is not a job; each job is a table, written [jobs.NAME]");
        }
        const QJsonObject own = tomlToJson(node).toObject();
        QJsonObject keys = withDefaults(own, defaults_);
        set_.jobs.push_back(define(name, own, keys));
        budget_.addStored(fileName_, line, *set_.jobs.back());
        places_.emplace_back(fileName_, line);
        const Job& job = *set_.jobs.back();
        for (const QString& warning : warningsAbout(job, keys, now_) + warningsAboutPlaceholders(job)) {
            warn(atLine(fileName_, line, "job " + inQuotes(name) + ": " + warning));
        }
        if (observer_) {
            keys.insert("name", name);
            observer_(keys);
        }
    }

    JobPtr define(const QString& name, const QJsonObject& own, const QJsonObject& keys) {
        try {
            return defineJob(name, keys, Work::Own, folder_, &defaultValues_);
        } catch (const UnknownKey&) {
            refuseUnknownKeys();
        } catch (const KeyError& error) {
            const bool isInherited = !error.path.isEmpty() && !own.contains(error.path.first());
            refuse((isInherited ? QStringList{"defaults"} : QStringList{"jobs", name}) + error.path,
                   "job " + inQuotes(name) + ": " + error.message());
        }
    }

    const JobObserver& observer_;
    const Instant now_ = wallClock();
    JobSet set_;
    SizeBudget budget_;
    std::vector<std::pair<QString, qint64>> places_;
    qsizetype warningCount_ = 0;
    QString clusterFile_;

    QString fileName_;
    QString folder_;
    toml::table root_;
    QJsonObject defaults_;
    Draft defaultValues_;
};

} // namespace

QStringList jobFilesIn(const QStringList& paths) {
    QStringList files;
    for (const QString& path : paths) {
        const QDir folder(path);
        if (!QFileInfo(path).isDir()) {
            files += path;
        } else if (!folder.isReadable()) {
            throw InputError(atLine(path, 0, "cannot read the folder"));
        } else {
            // System keeps a broken link in, so that it is an error and not a silent loss of jobs.
            for (const QString& name : folder.entryList({"*.toml"}, QDir::Files | QDir::System, QDir::Name)) {
                files += folder.filePath(name);
            }
        }
    }
    files.removeDuplicates();
    return files;
}

JobSet loadJobs(const QStringList& paths, const JobObserver& observer) {
    JobLoader loader(observer);
    const QStringList files = jobFilesIn(paths);
    for (const QString& file : files) {
        loader.addFile(readTextFile(file, largestJobFileMiB), file);
    }
    if (files.isEmpty() && !paths.isEmpty()) {
        loader.warn(atLine(paths.join(", "), 0, "there are no *.toml files"));
    }
    return loader.finish();
}

JobSet parseJobs(const QString& text, const QString& fileName, const JobObserver& observer) {
    JobLoader loader(observer);
    loader.addFile(text, fileName);
    return loader.finish();
}

JobPtr callbackJob(const QString& name, const QString& schedule, const QString& optionsToml) {
    const QString subject = "job " + inQuotes(name) + ": ";
    QJsonObject keys = tomlToJson(parseToml(optionsToml, subject + "options")).toObject();
    if (!schedule.isEmpty()) {
        if (keys.contains("schedule")) {
            throw InputError(subject + "the schedule is given twice");
        }
        keys.insert("schedule", schedule);
    }
    try {
        return defineJob(name, withDefaults(keys, {}), Work::Callback, {});
    } catch (const KeyError& error) {
        throw InputError(subject + printable(error.message()));
    }
}

} // namespace solocron
