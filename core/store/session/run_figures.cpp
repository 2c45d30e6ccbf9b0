#include "store/session/run_figures.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace solocron::store {
namespace {

QByteArray storedProgress(const RunProgress& progress) {
    QJsonObject stored{{"text", progress.text}};
    if (progress.done) {
        stored.insert("done", *progress.done);
    }
    if (progress.total) {
        stored.insert("total", *progress.total);
    }
    return QJsonDocument(stored).toJson(QJsonDocument::Compact);
}

} // namespace

QByteArray figureFields(const RunCost& cost, const std::optional<RunProgress>& progress) {
    QByteArray fields;
    if (cost.cpuTime) {
        fields += R"("cpu_ms":)" + QByteArray::number(qint64(cost.cpuTime->count())) + ',';
    }
    if (cost.peakMemory) {
        fields += R"("peak_kib":)" + QByteArray::number((*cost.peakMemory + 1023) / 1024) + ',';
    }
    if (progress) {
        fields += R"("progress":)" + storedProgress(*progress) + ',';
    }
    return fields;
}

Task<> writeProgress(NodeSession* session, std::vector<ProgressReport> reports) {
    QByteArrayList arguments;
    for (const auto& [runId, progress] : reports) {
        arguments << runId.toUtf8() << storedProgress(progress);
    }
    co_await session->runBulk("node/progress", arguments);
}

} // namespace solocron::store
