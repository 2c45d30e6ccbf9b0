#pragma once

#include "client/connection.h"
#include "client/reading/fleet.h"
#include "client/watch/sleeper.h"
#include "store/operations.h"

#include <map>

namespace solocron::client {

/// What a console's calls share. It outlives them, since closing it ends them all.
class Context {
public:
    explicit Context(const Connection& connection);

    void close();

    /// A link to a database of the same Redis.
    redis::Client* database(int number);
    int ownDatabase() const { return ownDatabase_; }

    Task<Access> access();

    /// Throws UnknownJob, with the nearest name.
    Task<store::JobRecord> requireJob(QString name);
    /// The same for several, where `everyJob` passes. Gives the records of the rest.
    Task<std::vector<store::JobRecord>> requireJobs(QStringList names);
    /// With no names, those of every job. One name must be known, as for `requireJob`.
    Task<QStringList> jobsOrAll(QStringList names);

    store::Store store;
    store::Queries queries{store};
    store::Operations operations;
    FleetReader fleet{queries};
    Sleeper sleeper;

private:
    int ownDatabase_;
    std::map<int, redis::Client> otherDatabases_;
    bool closed_ = false;
};

} // namespace solocron::client
