#include "cli/looking/logs_search.h"

#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

/// Not a table, which would cut the text to fit a terminal.
QString matchingLine(const client::OutputMatch& match) {
    const QString started = match.run && match.run->startedAt ? timeCell(match.run->startedAt) : "-";
    return QString("%1 %2 %3: %4").arg(started, match.job, match.runId, match.text);
}

} // namespace

void printMatchingLines(Console& console, const client::OutputQuery& query, bool json) {
    const client::OutputMatches found = blockOn(console.searchOutput(query));
    if (json) {
        printJson(found.matches, client::outputMatchToJson);
    } else if (found.matches.empty()) {
        printNotice("no line has that text, in the kept output of " +
                    client::counted(found.runsSearched, "run"));
    } else {
        for (const client::OutputMatch& match : found.matches) {
            printLine(matchingLine(match));
        }
    }
    if (found.runsWithGaps > 0) {
        printNotice(client::counted(found.runsWithGaps, "run") +
                    " printed more than the job's `output` keeps; what was left out was not searched");
    }
    if (found.hasMore) {
        printCutNotice("newest", std::ssize(found.matches), "JOB or --since");
    }
}

} // namespace solocron::cli
