#include "base/error.h"
#include "job/files/crontab.h"
#include "job/files/job_file.h"
#include "job/public_json.h"
#include "redis/url.h"
#include "run/http/http_request.h"
#include "schedule/duration.h"

#include <cstdlib>

namespace solocron::test {
namespace {

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

/// The first line is the schedule, and the others are exclusions.
void fuzzCron(const QString& text) {
    const QStringList lines = text.split('\n');
    const Schedule schedule =
        Schedule::parse(lines.first(), {}, "Australia/Lord_Howe").excluding(lines.mid(1));
    const Instant after = fromEpochMs(1'800'000'000'000);
    require(!schedule.describe().isEmpty());
    if (const auto next = schedule.next(after)) {
        require(*next > after && schedule.previous(*next) == next);
        require(schedule.between(after + 1ms, *next).value_or(Stretch{}).count == 1);
    }
}

void fuzzDuration(const QString& text) {
    if (text.contains('T')) {
        parseInstant(text);
    } else if (text.contains('B')) {
        require(parseSize(text) >= 0);
    } else {
        require(parseDuration(formatDuration(parseDuration(text))) == parseDuration(text));
    }
}

void fuzzJobFile(const QString& text) {
    for (const JobPtr& job : parseJobs(text, "fuzz.toml").jobs) {
        require(jobFromPublicJson(job->name, job->publicJson).schedule.next({}) == job->schedule.next({}));
    }
}

void fuzzCrontab(const QString& text) {
    const QString toml =
        importCrontabs({{"fuzz", text}}, {.system = text.size() % 2 == 0, .zone = "UTC"}).toml;
    try {
        parseJobs(toml, "imported.toml");
    } catch (const InputError&) {
        std::abort();
    }
}

void fuzzUrl(const QString& text) {
    require(
        !(text.startsWith("socks") ? redis::parseProxyUrl(text) : redis::parseUrl(text)).display().isEmpty());
}

/// The text is a Location. The login and the job's headers must not follow it to another host.
void fuzzRedirect(const QString& text) {
    const run::HttpRequest first{.url = "https://me:secret@example.com/a?b",
                                 .headers = {{"X-Key", "secret"}}};
    run::HttpRequest next;
    try {
        next = run::redirected(first, 307, text.toUtf8());
        run::parseHttpUrl(next.url);
    } catch (const Error&) {
        return;
    }
    const QUrl url(next.url);
    if (url.host() != "example.com" || url.scheme() != "https" || url.port(443) != 443) {
        require(next.headers.isEmpty() && url.userInfo() == QUrl(text).userInfo());
    }
}

} // namespace
} // namespace solocron::test

/// Any input is either read or refused with an InputError. FUZZ_TARGET names the parser.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace solocron::test;
    static const QMap<QString, void (*)(const QString&)> targets{
        {"cron", fuzzCron},       {"duration", fuzzDuration}, {"job_file", fuzzJobFile},
        {"crontab", fuzzCrontab}, {"url", fuzzUrl},           {"redirect", fuzzRedirect}};
    static const auto target = targets.value(qEnvironmentVariable("FUZZ_TARGET"));
    require(target != nullptr);
    try {
        target(QString::fromUtf8(data, qsizetype(size)));
    } catch (const solocron::InputError& error) {
        require(!error.message().isEmpty());
    }
    return 0;
}
