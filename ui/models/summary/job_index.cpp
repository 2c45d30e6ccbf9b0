#include "ui/models/summary/job_index.h"

#include "ui/models/tables/jobs_model.h"

namespace solocron::ui {
namespace {

void setMember(JobIndex::Names& names, const QString& name, bool isMember) {
    isMember ? void(names.insert(name)) : void(names.remove(name));
}

void setMember(QHash<QString, JobIndex::Names>& sets, const QString& key, const QString& name,
               bool isMember) {
    setMember(sets[key], name, isMember);
    if (sets[key].isEmpty()) {
        sets.remove(key);
    }
}

bool isRetired(const client::JobStatus& job) {
    return job.state == client::JobState::Retired;
}

} // namespace

QString lockRowKey(const QByteArray& key, int db) {
    return QString::fromLatin1(key) + ' ' + QString::number(db);
}

QString groupRowKey(const QString& group) {
    return group + " group";
}

void JobIndex::reset(int database) {
    jobCount_ = 0;
    counts_ = {};
    troubled_.clear();
    running_.clear();
    followers_.clear();
    sharers_.clear();
    database_ = database;
    ++troubleRevision_;
    ++definitionRevision_;
}

void JobIndex::take(const JobsModel& jobs, const std::vector<client::JobStatus>& changed,
                    const QStringList& removed) {
    for (const QString& name : removed) {
        if (const client::JobStatus* job = jobs.find(name)) {
            link(*job, false);
            count(*job, -1);
            troubleRevision_ += int(troubled_.remove(name));
            running_.remove(name);
        }
    }
    for (const client::JobStatus& job : changed) {
        const client::JobStatus* before = jobs.find(job.name);
        if (before == nullptr || before->digest != job.digest || isRetired(*before) != isRetired(job)) {
            if (before != nullptr) {
                link(*before, false);
            }
            link(job, !isRetired(job));
        }
        if (before != nullptr) {
            count(*before, -1);
        }
        count(job, 1);
        const bool isListed = isTroubled(job);
        const bool readsAlike = before != nullptr && before->healthReason == job.healthReason;
        troubleRevision_ += int(isListed ? !readsAlike : troubled_.contains(job.name));
        setMember(troubled_, job.name, isListed);
        setMember(running_, job.name, !job.running.empty());
    }
}

void JobIndex::count(const client::JobStatus& job, int step) {
    jobCount_ += step;
    for (const Concern concern : allConcerns) {
        counts_[size_t(concern)] += concerns(concern, job) ? step : 0;
    }
}

QString JobIndex::lockRowOf(const Job& job) const {
    return job.lock ? lockRowKey(job.lock->key.toUtf8(), job.lock->db.value_or(database_)) : QString();
}

void JobIndex::link(const client::JobStatus& job, bool isLinked) {
    const Job& definition = *job.definition;
    for (const QString& leader : definition.after) {
        setMember(followers_, leader, job.name, isLinked);
    }
    if (definition.lock) {
        setMember(sharers_, lockRowOf(definition), job.name, isLinked);
    }
    if (definition.group) {
        setMember(sharers_, groupRowKey(definition.group->name), job.name, isLinked);
    }
    ++definitionRevision_;
}

} // namespace solocron::ui
