#pragma once

#include "redis/link.h"
#include "redis/slots.h"

#include <map>

namespace solocron::redis {

/// Which member of a Cluster serves which slot. A slot of unknown owner goes over the home link to any
/// member, which redirects it; so the map is only an economy, and a user may lack CLUSTER SLOTS.
class Cluster {
public:
    Cluster(Dispatcher* dispatcher, const Target* target, Link* home);

    /// A connection to any member, for the home link.
    Task<ConnectionPtr> connectToMember();
    /// Reads the map if the member gives it. The connection must outlive the task.
    Task<> learnFrom(Connection* member);
    Task<QStringList> primaries();

    /// With an empty key, the link to any primary.
    Link* linkFor(const QByteArray& key);
    /// Null unless primaries() has given the name.
    Link* linkNamed(const QString& name) const;
    /// Null if the error is no redirection.
    Link* follow(const QByteArray& error, const Link* from);

private:
    Link* linkTo(const Address& address);
    Task<ConnectionPtr> connectTo(Address address, Duration patience);
    QStringList adopt(const Reply& reply, const QString& host);
    void remember(const Address& member);
    void forget(const Address& member);
    Task<> refresh();
    QString hostOf(const Link* link) const;

    Dispatcher* dispatcher_;
    const Target* target_;
    Link* home_;
    QList<Address> members_;
    std::map<QString, std::unique_ptr<Link>> links_;
    std::vector<Link*> owners_;
    BootTime refreshed_;
};

} // namespace solocron::redis
