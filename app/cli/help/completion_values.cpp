#include "cli/help/completion_values.h"

#include "cli/shared/options.h"
#include "client/console.h"

#include <QRegularExpression>
#include <QTimeZone>
#include <QTimer>

namespace solocron::cli {
namespace {

constexpr Duration completionPatience = 2s;

QStringList namesIn(const auto& items, auto name) {
    QStringList names;
    std::ranges::transform(items, std::back_inserter(names), name);
    return names;
}

QStringList nodeNames(client::Console& console) {
    return namesIn(blockOn(console.nodes()), &client::NodeStatus::name);
}

QStringList tagNames(client::Console& console) {
    QStringList tags;
    for (const client::JobStatus& job : blockOn(console.jobs())) {
        tags += job.definition->tags;
    }
    return tags;
}

/// As "customer=", or after that each of its choices.
QStringList parameterStarts(const Job& job, const QString& typed) {
    QStringList starts;
    for (const Parameter& parameter : job.params) {
        const QString start = parameter.name + '=';
        starts += typed.startsWith(start)
                      ? namesIn(parameter.choices, [&start](const QString& choice) { return start + choice; })
                      : QStringList{start};
    }
    return starts;
}

QStringList lockWords(client::Console& console, const std::optional<QString>& key) {
    QStringList words;
    for (const client::LockStatus& lock : blockOn(console.locks()).locks) {
        if (!key || lock.key == key->toUtf8()) {
            words += QString::fromUtf8(key ? lock.value : lock.key);
        }
    }
    return words;
}

using ClusterLookup = std::function<QStringList(client::Console&)>;

/// Empty for a value that is not one of the cluster's names.
ClusterLookup clusterLookup(const Blank& blank, const QString& name, const QString& typed) {
    const QString job = blank.given.value("JOB");
    client::RunQuery runs{.jobs = {job}};
    if (blank.command.get_name() == "cancel") {
        runs.outcomes = {Outcome::Queued, Outcome::Running};
    }
    const ClusterLookup jobs = [](client::Console& console) { return blockOn(console.jobNames()); };
    const QHash<QString, ClusterLookup> lookups{
        {"JOB", jobs},
        {"GLOB", jobs},
        {"NODE", nodeNames},
        {"--node", nodeNames},
        {"--tag", tagNames},
        {"TARGET", [=](client::Console& console) { return jobs(console) + nodeNames(console); }},
        {"--run", [=](client::Console& console) { return namesIn(blockOn(console.runs(runs)), &Run::id); }},
        {"--key", [=](client::Console& console) { return namesIn(blockOn(console.runs(runs)), &Run::key); }},
        {"--param",
         [=](client::Console& console) {
             return parameterStarts(*blockOn(console.job(job)).definition, typed);
         }},
        {"KEY", [](client::Console& console) { return lockWords(console, {}); }},
        {"--if-value",
         [key = blank.given.value("KEY")](client::Console& console) { return lockWords(console, key); }}};
    const bool needsJob = name == "--run" || name == "--key" || name == "--param";
    return needsJob && job.isEmpty() ? ClusterLookup() : lookups.value(name);
}

client::Connection connectionOnLine(const QHash<QString, QString>& given) {
    client::Connection connection;
    CLI::App reader;
    addConnectionOptions(reader, connection);
    std::vector<std::string> words;
    for (const auto& [name, value] : given.asKeyValueRange()) {
        if (reader.get_option_no_throw(name.toStdString()) != nullptr) {
            words.push_back((name + '=' + value).toStdString());
        }
    }
    reader.parse(words);
    connection = requireConnection(connection);
    connection.redis.revivesLocal = false;
    return connection;
}

QStringList askCluster(const Blank& blank, const ClusterLookup& lookup) {
    try {
        client::Console console(connectionOnLine(blank.given));
        QTimer deadline;
        deadline.callOnTimeout([&console] { console.close(); });
        deadline.start(completionPatience);
        return lookup(console);
    } catch (const std::exception&) {
        return {};
    }
}

/// Each of the names, after those that are already typed with commas.
QStringList continuingList(const QStringList& names, const QString& typed) {
    const QString earlier = typed.left(typed.lastIndexOf(',') + 1);
    return namesIn(names, [&earlier](const QString& name) { return earlier + name; });
}

QStringList outcomeNames() {
    QStringList names;
    for (int outcome = 0; outcome < static_cast<int>(Outcome::Unknown); ++outcome) {
        names += nameOf(static_cast<Outcome>(outcome));
    }
    return names;
}

QStringList zoneNames() {
    return namesIn(QTimeZone::availableTimeZoneIds(),
                   [](const QByteArray& id) { return QString::fromUtf8(id); })
        .filter(QRegularExpression("^(?!UTC.)"));
}

} // namespace

QStringList commandNames(const CLI::App& parent) {
    return namesIn(parent.get_subcommands({}),
                   [](const CLI::App* command) { return QString::fromStdString(command->get_name()); });
}

std::optional<QStringList> valuesOf(const Blank& blank, const QString& typed) {
    const QString name = QString::fromStdString(blank.option.get_name());
    const QString type = QString::fromStdString(blank.option.get_type_name()).section(':', 0, 0);
    if (QStringList{name, type}.contains("FILE") || QStringList{name, type}.contains("PATH") ||
        name == "COMMAND") {
        return {};
    }
    if (type.contains('|')) {
        return continuingList(type.split('|'), typed);
    }
    if (name == "--outcome" || name == "--health") {
        const auto healths = namesIn(healthNames, [](const char* health) { return QString(health); });
        return continuingList(name == "--outcome" ? outcomeNames() : healths, typed);
    }
    if (type == "ZONE") {
        return zoneNames() + (name == "--tz" ? QStringList{"local"} : QStringList());
    }
    if (type == "TIME") {
        return QStringList{"now", "today", "tomorrow", "yesterday"};
    }
    if (name == "TOPIC") {
        return commandNames(blank.app) + QStringList{"times"};
    }
    const bool connects = blank.command.get_option_no_throw("--redis") != nullptr;
    const ClusterLookup lookup = connects ? clusterLookup(blank, name, typed) : ClusterLookup();
    return lookup ? askCluster(blank, lookup) : QStringList();
}

} // namespace solocron::cli
