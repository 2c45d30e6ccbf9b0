#include "job/keys/placeholder_check.h"

#include "job/placeholders.h"

namespace solocron {
namespace {

QStringList unknownFactsIn(const char* key, const QStringList& texts,
                           const std::function<bool(const QString&)>& isFact) {
    QStringList warnings;
    for (const QString& text : texts.filter("${SOLOCRON_")) {
        for (const QString& name : placeholderNames(text)) {
            if (name.startsWith("SOLOCRON_") && !isFact(name) &&
                !qEnvironmentVariableIsSet(qPrintable(name))) {
                warnings +=
                    QString("%1 has ${%2}, which is no fact or parameter there; it fails unless the node's "
                            "environment has that variable")
                        .arg(key, name);
            }
        }
    }
    return warnings;
}

bool isFactOfAlert(const QString& name) {
    static const QStringList own{"SOLOCRON_TEXT", "SOLOCRON_EVENT", "SOLOCRON_OUTPUT", "SOLOCRON_ACTION",
                                 "SOLOCRON_SUBJECT"};
    return own.contains(name) || runFactNames().contains(name) || name.startsWith("SOLOCRON_PARAM_");
}

} // namespace

const QStringList& runFactNames() {
    static const QStringList names{"SOLOCRON_JOB",          "SOLOCRON_RUN_ID",  "SOLOCRON_NODE",
                                   "SOLOCRON_SCHEDULED_AT", "SOLOCRON_ATTEMPT", "SOLOCRON_FENCING_TOKEN",
                                   "SOLOCRON_SHARD",        "SOLOCRON_SHARDS",  "SOLOCRON_KEY"};
    return names;
}

QStringList warningsAboutPlaceholders(const Job& job) {
    const auto isFactOfRun = [&job](const QString& name) {
        return runFactNames().contains(name) ||
               std::ranges::any_of(job.params, [&](const Parameter& parameter) {
                   return name == "SOLOCRON_PARAM_" + parameter.name.toUpper();
               });
    };
    QStringList warnings;
    if (!job.ping.isEmpty()) {
        warnings +=
            unknownFactsIn("ping", {job.ping}, [](const QString& name) { return name == "SOLOCRON_JOB"; });
    }
    if (job.http) {
        warnings += unknownFactsIn("http", job.http->headers.values() << job.http->url << job.http->body,
                                   isFactOfRun);
    }
    for (const NotifySpec& target : job.notify) {
        const QStringList texts{target.url, QString::fromUtf8(target.body), target.from};
        warnings += unknownFactsIn("notify", texts + target.to + target.headers.values(), isFactOfAlert);
    }
    warnings.removeDuplicates();
    return warnings;
}

} // namespace solocron
