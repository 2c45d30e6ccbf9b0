#include "job/files/size_budget.h"

#include "job/files/text_file.h"

namespace solocron {
namespace {

constexpr qint64 mostJobs = 250'000;
constexpr qint64 mostKeyMiB = 512;
constexpr qint64 mostStoredMiB = 128;
/// What a value costs in memory and time, however short it is.
constexpr qint64 bytesPerValue = 64;

qint64 weightOf(const toml::node& node) {
    qint64 bytes = bytesPerValue;
    if (const toml::table* table = node.as_table()) {
        for (const auto& [key, member] : *table) {
            bytes += std::ssize(key.str()) + weightOf(member);
        }
    } else if (const toml::array* array = node.as_array()) {
        for (const toml::node& item : *array) {
            bytes += weightOf(item);
        }
    } else if (const auto* text = node.as_string()) {
        bytes += std::ssize(text->get());
    }
    return bytes;
}

QString tooManyKeyBytes(qint64 defaultBytes, qint64 jobCount) {
    const QString limit =
        QString("the keys of all jobs come to more than the limit of %1MiB").arg(mostKeyMiB);
    const QString cause = "; this file's [defaults] counts as %1 bytes for each of its %2 jobs. Keep large "
                          "values in a script or an env_file";
    return defaultBytes == 0 ? limit : limit + cause.arg(defaultBytes).arg(jobCount);
}

} // namespace

void SizeBudget::addFile(const QString& fileName, const toml::table& jobs, const toml::table* defaults) {
    jobCount_ += std::ssize(jobs);
    if (jobCount_ > mostJobs) {
        throw InputError(
            atLine(fileName, 0, QString("there are more jobs than the limit of %1").arg(mostJobs)));
    }
    const qint64 defaultBytes = defaults != nullptr ? weightOf(*defaults) : 0;
    keyBytes_ += weightOf(jobs) + defaultBytes * std::ssize(jobs);
    if (keyBytes_ > mostKeyMiB << 20) {
        const qint64 line = defaults != nullptr ? defaults->source().begin.line : 0;
        throw InputError(atLine(fileName, line, tooManyKeyBytes(defaultBytes, std::ssize(jobs))));
    }
}

void SizeBudget::addStored(const QString& fileName, qint64 line, const Job& job) {
    storedBytes_ += job.publicJson.size();
    if (storedBytes_ > mostStoredMiB << 20) {
        const QString message =
            "the jobs up to here would put more than the limit of %1MiB into Redis, which "
            "gets each job's keys with [defaults] applied; this job takes %2 bytes";
        throw InputError(atLine(fileName, line, message.arg(mostStoredMiB).arg(job.publicJson.size())));
    }
}

} // namespace solocron
