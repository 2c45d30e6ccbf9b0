#pragma once

#include "node/notify/courier.h"

#include <QTimer>

#include <deque>
#include <map>

namespace solocron::node {

/// The alerts that a node has been handed. Each target has a line of its own, and only a few tries going at
/// once, so a target that is slow or silent holds up no other.
class Outbox {
public:
    struct Parcel {
        /// Makes the try, and calls its argument when that is over.
        std::function<void(Courier::Done)> send;
        /// Gets the attempt, or why there was none.
        Courier::Done report;
        /// Such parcels leave room for new ones.
        bool isOld = false;
        BootTime addedAt = BootClock::now();
    };

    Outbox();

    void add(const QString& address, Parcel parcel);

private:
    struct Line {
        std::deque<Parcel> waiting;
        int going = 0;
        /// The target has asked for a rest, with this error.
        BootTime restsUntil;
        QString error;
    };

    void advanceAll();
    void advance(const QString& address, Line& line);
    void finish(const QString& address, const store::Attempt& attempt);

    std::map<QString, Line> lines_;
    int going_ = 0;
    QTimer soon_;
};

} // namespace solocron::node
