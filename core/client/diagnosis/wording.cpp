#include "client/diagnosis/wording.h"

#include "client/times.h"
#include "schedule/duration.h"

#include <numeric>

namespace solocron::client {
namespace {

qsizetype editDistance(const QString& a, const QString& b) {
    std::vector<qsizetype> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar letter : a) {
        qsizetype diagonal = row[0]++;
        for (qsizetype column = 1; column <= b.size(); ++column) {
            const qsizetype best = std::min(
                {row[column] + 1, row[column - 1] + 1, diagonal + (letter == b[column - 1] ? 0 : 1)});
            diagonal = std::exchange(row[column], best);
        }
    }
    return row.back();
}

} // namespace

QString roughly(Duration length) {
    length = std::chrono::abs(length);
    if (length >= 1s && length < 10s) {
        return QString::number(static_cast<double>(length / 100ms) / 10) + 's';
    }
    const Duration unit = length < 1s ? 1ms : length < 1h ? 1s : length < 24h ? Duration(1min) : Duration(1h);
    return formatDuration(length / unit * unit);
}

QString relative(Instant instant, Instant now) {
    if (std::chrono::abs(instant - now) < 1s) {
        return instant <= now ? "just now" : "in under 1s";
    }
    const QString length = roughly(std::chrono::round<std::chrono::seconds>(instant - now));
    return instant < now ? length + " ago" : "in " + length;
}

QString wholeSecond(Instant instant) {
    return shownTime(std::chrono::floor<std::chrono::seconds>(instant));
}

QString moment(Instant instant, Instant now) {
    return QString("%1 (%2)").arg(wholeSecond(instant), relative(instant, now));
}

QString counted(qint64 count, const QString& noun) {
    return QString::number(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString listed(const QStringList& items, int most) {
    if (items.size() > most) {
        return items.first(most).join(", ") + QString(" and %1 more").arg(items.size() - most);
    }
    return items.size() < 2 ? items.value(0)
                            : items.first(items.size() - 1).join(", ") + " and " + items.last();
}

QString labelsText(const TextMap& labels) {
    QStringList pairs;
    for (const auto& [name, value] : labels.asKeyValueRange()) {
        pairs += name + '=' + value;
    }
    return pairs.join(',');
}

QString sentence(QString clause) {
    if (clause.isEmpty()) {
        return clause;
    }
    clause[0] = clause[0].toUpper();
    return clause.endsWith('.') ? clause : clause + '.';
}

QString nearestName(const QString& name, const QStringList& known) {
    const QString wanted = name.left(100).toCaseFolded();
    QString nearest;
    qsizetype least = std::max<qsizetype>(wanted.size() / 2, 1) + 1;
    for (const QString& candidate : known) {
        const QString folded = candidate.toCaseFolded();
        const qsizetype edits = editDistance(wanted, folded);
        const qsizetype distance =
            wanted.size() > 2 && folded.contains(wanted) ? std::min<qsizetype>(edits, 1) : edits;
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

InputError unknownName(const QString& kind, const QString& name, const QStringList& known) {
    const QString nearest = nearestName(name, known);
    const QString advice = nearest.isEmpty() ? QString("`solocron %1s` lists them").arg(kind)
                                             : QString("did you mean \"%1\"?").arg(nearest);
    return InputError(QString("there is no %1 \"%2\"; %3").arg(kind, name.left(200), advice));
}

} // namespace solocron::client
