#pragma once

#include "client/activity.h"
#include "store/reading/queries.h"

namespace solocron::client {

class Context;

std::optional<Run> runIn(const store::StreamEntry& entry);
Event eventIn(const store::StreamEntry& entry);

/// Newest first.
void sortNewestFirst(std::vector<Run>& runs);

/// Keeps, of the records with one id, the one that comes last.
void keepLatestOfEach(std::vector<Run>& runs);

/// The newest final records that the query admits, of the jobs that it names. It reads no further back
/// in any stream than it must.
Task<std::vector<Run>> finalRuns(Context* context, RunQuery query);

/// The final records that were written nearest to a time, on both sides of it.
Task<std::vector<Run>> finalRunsAround(Context* context, QString job, Instant time, int eachSide);

} // namespace solocron::client
