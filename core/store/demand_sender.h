#pragma once

#include "store/operations.h"

#include <QHash>

namespace solocron::store {

/// Checks demands against their job's definition in force, which it keeps until Redis has another, and queues
/// them. The store and the operations must outlive it, and it its calls.
class DemandSender {
public:
    DemandSender(Store& store, Operations& operations) : store_(store), operations_(operations) {}

    /// One answer for each demand, in order; the records have the parameters' defaults. Throws FieldError or
    /// InputError, with nothing queued. After any other error, the first of the demands may have been queued.
    Task<std::vector<Triggered>> trigger(QString job, std::vector<Demand> demands);

private:
    Task<JobPtr> fetchDefinition(QString job);

    Store& store_;
    Operations& operations_;
    QHash<QString, JobPtr> definitions_;
};

} // namespace solocron::store
