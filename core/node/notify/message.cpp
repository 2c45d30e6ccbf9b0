#include "node/notify/message.h"

#include "job/placeholders.h"
#include "job/run_json.h"
#include "run/run_facts.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace solocron::node {
namespace {

// PagerDuty takes a summary of 1,024 characters, Discord a message of 2,000, and Teams a body of 28 KB.
constexpr qsizetype longestHeadline = 1000;
constexpr qsizetype longestChatText = 1900;
constexpr qsizetype longestWebhookOutput = 4000;

/// A zero-width space keeps chat services from reading a mention, a link or the end of a code block.
QString defused(QString text) {
    static const QRegularExpression markup(R"((@|<(?=\S)|\](?=\()|`(?=`)))");
    return text.replace(markup, u"\\1\u200b"_qs);
}

QString chatText(const Notice& notice, bool showsOutput) {
    QString headline = startOf(defused(notice.headline()), longestHeadline);
    if (!showsOutput || notice.output.isEmpty()) {
        return headline;
    }
    const QString start = headline + "\n```\n";
    const QString end = "\n```";
    return start + endOf(defused(notice.output), longestChatText - start.size() - end.size()) + end;
}

/// Slack and Mattermost would read these as links or entities.
QString escapedForSlack(QString text) {
    return text.replace('&', "&amp;").replace(u"<\u200b"_qs, "<").replace('<', "&lt;").replace('>', "&gt;");
}

QString allTextsOf(const NotifySpec& target) {
    const QStringList texts{target.url, target.proxy.value_or(""), QString::fromUtf8(target.body),
                            target.from};
    return (texts + target.to + target.headers.keys() + target.headers.values()).join('\n');
}

/// A fact that this alert does not have is empty, since one target serves many events and jobs.
TextMap factsFor(const NotifySpec& target, const Notice& notice, const Job* job) {
    const Job unknown{.name = notice.job};
    TextMap facts = run::placeholderFacts(job != nullptr ? *job : unknown, notice.run.value_or(Run()));
    if (!notice.run) {
        std::ranges::fill(facts, QString());
        facts.insert({{"SOLOCRON_JOB", notice.job}, {"SOLOCRON_NODE", notice.node}});
    }
    for (const QString& name : placeholderNames(allTextsOf(target))) {
        if (name.startsWith("SOLOCRON_PARAM_") && !facts.contains(name)) {
            facts.insert(name, {});
        }
    }
    const QString subject = notice.job.isEmpty() ? "node/" + notice.node : "job/" + notice.job;
    facts.insert({{"SOLOCRON_TEXT", chatText(notice, !target.placesOutput())},
                  {"SOLOCRON_EVENT", notice.event},
                  {"SOLOCRON_OUTPUT", endOf(notice.output, longestWebhookOutput)},
                  {"SOLOCRON_ACTION", notice.event == "recovered" ? "resolve" : "trigger"},
                  {"SOLOCRON_SUBJECT", (notice.space + '/' + subject).right(255)}});
    return facts;
}

QJsonObject usualBody(const NotifySpec& target, const Notice& notice) {
    QJsonObject body{{"id", notice.id},
                     {"event", notice.event},
                     {"at", formatMeasured(notice.at)},
                     {"namespace", notice.space},
                     {"job", notice.job.isEmpty() ? QJsonValue() : notice.job},
                     {"run", notice.run ? QJsonValue(toJson(*notice.run)) : QJsonValue()},
                     {"reason", notice.run ? notice.run->reason : notice.reason},
                     {"text", escapedForSlack(chatText(notice, true))}};
    if (notice.job.isEmpty()) {
        body.insert("node", notice.node);
    }
    if (target.tail > 0) {
        body.insert("output", endOf(notice.output, longestWebhookOutput));
    }
    return body;
}

run::HttpRequest webhookFor(const NotifySpec& target, const Notice& notice, const Placeholders& fill) {
    const QJsonObject body = target.body.isEmpty()
                                 ? usualBody(target, notice)
                                 : fill.inJson(QJsonDocument::fromJson(target.body).object()).toObject();
    run::HttpRequest request{.url = fill.inUrl(target.url),
                             .method = "POST",
                             .body = QJsonDocument(body).toJson(QJsonDocument::Compact),
                             .proxy = fillPlaceholdersIfAny(target.proxy),
                             .defaultHeaders = {{"Content-Type", "application/json"}}};
    for (const auto& [name, value] : target.headers.asKeyValueRange()) {
        request.headers.emplaceBack(name.toUtf8(), fill.inHeader(value).toUtf8());
    }
    // Throws for a URL or a header that cannot be sent.
    run::curlHeaderLines(request);
    return request;
}

QString mailText(const Notice& notice) {
    QStringList paragraphs{notice.headline()};
    if (!notice.output.isEmpty()) {
        paragraphs += "The end of its output:\n\n" + notice.output;
    }
    if (!notice.job.isEmpty() && notice.event != "recovered" && notice.event != "test") {
        const QString option = notice.space == "default" ? QString() : " --namespace " + notice.space;
        paragraphs += "To see how the job stands now:\n  solocron why " + notice.job + option;
    }
    return paragraphs.join("\n\n");
}

run::Mail mailFor(const NotifySpec& target, const Notice& notice, const Placeholders& fill) {
    run::Mail mail{.url = fill.inUrl(target.url),
                   .proxy = fillPlaceholdersIfAny(target.proxy),
                   .from = fill.inText(target.from).trimmed(),
                   .id = notice.id + '.' + addressOf(target),
                   .writtenAt = notice.at,
                   .subject = notice.title(),
                   .text = mailText(notice)};
    for (const QString& address : target.to) {
        mail.to += fill.inText(address).trimmed();
    }
    // Each throws for what cannot be sent.
    run::parseMailUrl(mail.url);
    run::composeMail(mail);
    return mail;
}

} // namespace

Message messageFor(const NotifySpec& target, const Notice& notice, const Job* job) {
    const Placeholders fill(factsFor(target, notice, job));
    if (target.isMail()) {
        return mailFor(target, notice, fill);
    }
    return webhookFor(target, notice, fill);
}

QString addressOf(const NotifySpec& target) {
    const QByteArray hash = QCryptographicHash::hash(allTextsOf(target).toUtf8(), QCryptographicHash::Sha256);
    return QString::fromLatin1(hash.left(6).toHex());
}

QString labelOf(const QString& key, const QList<NotifySpec>& targets, qsizetype index) {
    const NotifySpec& target = targets.at(index);
    const QString number = targets.size() > 1 ? ' ' + QString::number(index + 1) : QString();
    const QString variable = "${" + placeholderNames(target.url).value(0) + '}';
    const QString hint = target.url == variable ? variable : target.isMail() ? "mail" : "";
    return key + number + (hint.isEmpty() ? hint : " (" + hint + ')');
}

} // namespace solocron::node
