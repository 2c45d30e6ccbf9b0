#pragma once

#include "api/access/tokens.h"
#include "client/job_status.h"
#include "client/lock_status.h"
#include "client/node_status.h"
#include "client/status.h"

/// What a token may see of what a console gives. Every answer passes through here, so that a limited token
/// learns neither the names of other jobs nor what they do. Other tokens get it all unchanged.
namespace solocron::api {

// These two are for a job that the token has.
Run visibleTo(const Token& token, Run run);
client::JobStatus visibleTo(const Token& token, client::JobStatus job);

std::vector<Run> visibleTo(const Token& token, std::vector<Run> runs);
std::vector<client::JobStatus> visibleTo(const Token& token, std::vector<client::JobStatus> jobs);
std::vector<client::LockStatus> visibleTo(const Token& token, std::vector<client::LockStatus> locks);

/// The nodes that have one of its jobs, each as if it had no others.
std::vector<client::NodeStatus> visibleTo(const Token& token, std::vector<client::NodeStatus> nodes,
                                          const std::vector<client::JobStatus>& jobs);
client::Status visibleTo(const Token& token, client::Status status,
                         const std::vector<client::NodeStatus>& nodes);

} // namespace solocron::api
