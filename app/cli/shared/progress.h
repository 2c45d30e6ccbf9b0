#pragma once

#include "client/console.h"

#include <map>

namespace solocron::cli {

/// Follows parts that were just queued, through their retries, to their ends.
class Progress {
public:
    Progress(client::Console& console, const std::vector<Run>& parts);

    /// Looks again. Gives the records that have ended since the last look, oldest first.
    std::vector<Run> update();

    /// The latest attempt at each part.
    std::vector<Run> parts() const;
    qint64 count(bool (*fits)(Outcome)) const;
    bool isOver() const { return quietLooks_ >= 2 || count(isSuccess) == std::ssize(parts_); }
    static bool isSuccess(Outcome outcome) { return outcome == Outcome::Succeeded; }

    /// Once nothing has been running for some seconds, says why on standard error.
    void explainDelay();

private:
    struct Part {
        Run latest;
        int absences = 0;
    };

    /// By firing and part.
    using Parts = std::map<std::pair<QString, QString>, Part>;

    Parts::iterator partOf(const Run& run);
    bool isDelayed(const Run& run);
    void settleVanished(std::vector<Run>& ended);

    client::Console& console_;
    Parts parts_;
    QSet<QString> splitFirings_;
    QSet<QString> reported_;
    client::RunQuery query_;
    Instant queuedAt_;
    /// A failure and its retry are read one after the other, so one look is not enough.
    int quietLooks_ = 0;
    BootTime lastActive_ = BootClock::now();
    bool explained_ = false;
};

} // namespace solocron::cli
