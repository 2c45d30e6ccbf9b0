#pragma once

#include "client/lookup/output_search.h"

namespace solocron::client {

class Context;

/// A run that may have output.
struct OutputSource {
    QString job;
    QString runId;
    /// Known from the start only for a running run, and with a short output.
    std::optional<Run> run;
    /// What is stored with its record, if anything.
    QByteArray shortOutput;
};

struct OutputSources {
    /// Newest first.
    std::vector<OutputSource> sources;
    /// Short outputs come with their records, so those without the text are already left out.
    qint64 withoutText = 0;
};

/// Where to look for the query's text. The query must name its jobs.
Task<OutputSources> sourcesFor(Context* context, OutputQuery query);

} // namespace solocron::client
