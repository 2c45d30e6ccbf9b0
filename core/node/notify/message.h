#pragma once

#include "job/job.h"
#include "node/notify/notice.h"
#include "run/http/http_request.h"
#include "run/mail/mail.h"

#include <variant>

namespace solocron::node {

using Message = std::variant<run::HttpRequest, run::Mail>;

/// What the target gets. `job` gives the facts that a record lacks, and may be null.
/// Throws Error, quoting no secret, for a variable that is not set or a value that cannot be sent.
Message messageFor(const NotifySpec& target, const Notice& notice, const Job* job);

/// Tells targets apart by their keys as written, less `on` and `tail`.
QString addressOf(const NotifySpec& target);

/// Such as "notify 2 (${SMTP_URL})". It holds no secret. `key` is "notify" or "cluster.notify".
QString labelOf(const QString& key, const QList<NotifySpec>& targets, qsizetype index);

} // namespace solocron::node
