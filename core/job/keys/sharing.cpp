#include "job/keys/sharing.h"

namespace solocron {
namespace {

/// Qt's strings and containers share their data when they are assigned.
template <typename Value>
void shareIfEqual(Value& value, const Value& original) {
    if (value == original) {
        value = original;
    }
}

/// A table to which the job has added still shares the values that it inherited.
void shareEntries(TextMap& table, const TextMap& original) {
    if (table == original) {
        table = original;
        return;
    }
    for (auto entry = table.begin(); entry != table.end(); ++entry) {
        shareIfEqual(entry.value(), original.value(entry.key()));
    }
}

void shareCommand(CommandSpec& command, const CommandSpec& original) {
    shareIfEqual(command.arguments, original.arguments);
    shareIfEqual(command.input, original.input);
    shareEntries(command.env, original.env);
}

void shareRequest(HttpSpec& http, const HttpSpec& original) {
    shareIfEqual(http.url, original.url);
    shareIfEqual(http.proxy, original.proxy);
    shareIfEqual(http.body, original.body);
    shareEntries(http.headers, original.headers);
}

void shareJob(Job& job, const Job& original) {
    shareIfEqual(job.description, original.description);
    shareIfEqual(job.tags, original.tags);
    shareIfEqual(job.after, original.after);
    shareIfEqual(job.ping, original.ping);
    shareEntries(job.labels, original.labels);
    if (job.http && original.http) {
        shareRequest(*job.http, *original.http);
    }
    shareIfEqual(job.notify, original.notify);
}

} // namespace

void shareWithDefaults(Draft& draft, const Draft& defaults) {
    shareIfEqual(draft.script, defaults.script);
    shareIfEqual(draft.exclusions, defaults.exclusions);
    shareCommand(draft.command, defaults.command);
    shareJob(draft.job, defaults.job);
}

} // namespace solocron
