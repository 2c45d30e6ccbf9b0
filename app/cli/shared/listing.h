#pragma once

#include "cli/shared/print.h"
#include "client/json.h"
#include "job/run.h"

#include <QJsonObject>

namespace solocron::cli {

using client::jobToJson;
using client::jsonMeasured;
using client::jsonOptional;
using client::jsonScheduled;
using client::jsonText;
using client::lockToJson;
using client::nodeToJson;
using client::runToJson;

/// To the second, for a table.
QString timeCell(std::optional<Instant> instant);

/// As "run 17 (shard 2, attempt 3) failed on alpha: exit code 1".
QString runSummary(const Run& run);

/// Every listing that its --limit cuts ends with this. `which` is "newest" or "first".
void printCutNotice(const char* which, qint64 shown, const char* filters);

void printJson(const auto& items, auto toJson) {
    JsonListing listing;
    for (const auto& item : items) {
        listing.add(toJson(item));
    }
    listing.finish();
}

/// A table or, with no items, `empty` on standard error.
void printRows(const auto& items, const QStringList& headings, auto toRow, const char* empty,
               const QStringList& minor = {}) {
    QList<QStringList> rows;
    std::ranges::transform(items, std::back_inserter(rows), toRow);
    if (rows.isEmpty()) {
        printNotice(empty);
    } else {
        printTable(headings, std::move(rows), minor);
    }
}

} // namespace solocron::cli
