#include "node/notify/notice.h"

#include "base/text.h"
#include "schedule/duration.h"
#include "store/records.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace solocron::node {
namespace {

QString verbFor(const QString& event) {
    static const QMap<QString, QString> verbs{{"failed", "failed"},           {"timed_out", "timed out"},
                                              {"lost", "was lost"},           {"missed", "was missed"},
                                              {"recovered", "has recovered"}, {"node_silent", "is silent"},
                                              {"test", "sends a test"}};
    return verbs.value(event, "is " + event);
}

/// What follows the title.
QString detailsOfRun(const QString& event, const Run& run) {
    const QString where = run.node.isEmpty() ? QString() : " on " + run.node;
    const QString firing =
        run.count > 1 ? QString("%1 firings from %2").arg(run.count).arg(formatScheduled(run.scheduledAt))
                      : "the firing of " + formatScheduled(run.scheduledAt);
    if (event == "recovered") {
        return ": " + firing + " succeeded" + where;
    }
    const QString shard = run.shard ? QString(", shard %1").arg(*run.shard) : QString();
    const QString attempt = run.attempt > 1 ? QString(", attempt %1").arg(run.attempt) : QString();
    return where + " (" + firing + shard + attempt + "): " + run.reason;
}

} // namespace

QString Notice::title() const {
    const QString place = space == "default" ? QString() : " in " + space;
    return "Solocron: " + (job.isEmpty() ? "the node " + node : job) + place + ' ' + verbFor(event);
}

QString Notice::headline() const {
    return printable(title() + (run ? detailsOfRun(event, *run) : ": " + reason));
}

Notice parseNotice(const QByteArray& storedAlert, const QString& space, const QString& job,
                   std::optional<Duration> overdueAfter) {
    const QJsonObject alert = QJsonDocument::fromJson(storedAlert).object();
    Notice notice{.id = alert[u"id"].toString(),
                  .event = alert[u"event"].toString(),
                  .at = fromEpochMs(alert[u"at"].toInteger()),
                  .space = space,
                  .job = alert[u"job"].toString(job),
                  .node = alert[u"node"].toString(),
                  .reason = alert[u"reason"].toString()};
    // The record that comes with a reason is only a stand-in, for release 0.1.
    if (!alert.contains(u"reason")) {
        notice.run = store::parseRun(QJsonDocument(alert[u"run"].toObject()).toJson());
    }
    if (!notice.run && notice.reason.isEmpty() && notice.event == "overdue") {
        const Duration span(alert[u"overdue_after"].toInteger(overdueAfter.value_or(0ms).count()));
        notice.reason = "it has not succeeded for " + formatDuration(span);
    }
    return notice;
}

QString lastLines(const store::StoredOutput& output, int count) {
    constexpr qsizetype bytesLookedAt = 64 * 1024;
    constexpr qsizetype longest = 16'000;
    static const QRegularExpression lineEnd(R"(\r+\n?)");
    static const QRegularExpression unprintable(
        R"(\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(\a|\x1b\\)|[^\P{Cc}\n\t])");
    const QByteArray bytes = output.dropped > 0 ? output.tail : output.head + output.tail;
    QString text = QString::fromUtf8(bytes.right(bytesLookedAt)).replace(lineEnd, "\n").remove(unprintable);
    while (text.endsWith('\n')) {
        text.chop(1);
    }
    const QStringList lines = text.split('\n');
    return endOf(lines.mid(std::max<qsizetype>(0, lines.size() - count)).join('\n'), longest);
}

QString endOf(const QString& text, qsizetype length) {
    if (text.size() <= length) {
        return text;
    }
    const QString end = text.right(length - 1);
    return u'…' + end.mid(end.front().isLowSurrogate() ? 1 : 0);
}

QString startOf(const QString& text, qsizetype length) {
    if (text.size() <= length) {
        return text;
    }
    const QString start = text.left(length - 1);
    return start.chopped(start.back().isHighSurrogate() ? 1 : 0) + u'…';
}

} // namespace solocron::node
