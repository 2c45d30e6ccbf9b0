#include "client/lookup/job_filter.h"

#include "base/error.h"

namespace solocron::client {

JobFilter::JobFilter(const QString& glob, QStringList tags, QList<Health> healths)
    : tags_(std::move(tags)), healths_(std::move(healths)) {
    if (glob.isEmpty()) {
        return;
    }
    name_ = QRegularExpression::fromWildcard(glob, Qt::CaseInsensitive);
    if (!name_.isValid()) {
        throw InputError(QString("\"%1\" is not a pattern of names; use *, ? and […], as in 'report-*'")
                             .arg(glob.left(80)));
    }
}

bool JobFilter::admits(const JobStatus& job) const {
    const auto hasTag = [&job](const QString& tag) {
        return job.definition->tags.contains(tag, Qt::CaseInsensitive);
    };
    return (healths_.isEmpty() || healths_.contains(job.health)) && std::ranges::all_of(tags_, hasTag) &&
           name_.match(job.name).hasMatch();
}

} // namespace solocron::client
