#include "store/reading/queries.h"

namespace solocron::store {

Task<QHash<QString, Health>> Queries::verdicts() {
    const QByteArrayList items = co_await scan("ZSCAN", store_.keys().verdicts());
    QHash<QString, Health> verdicts;
    for (qsizetype index = 0; index + 1 < items.size(); index += 2) {
        if (const uint number = items[index + 1].toUInt(); number < healthNames.size()) {
            verdicts.insert(QString::fromUtf8(items[index]), static_cast<Health>(number));
        }
    }
    co_return verdicts;
}

Task<HealthCounts> Queries::healthCounts() {
    std::vector<redis::Command> commands{commandOn("SCARD", store_.keys().jobs())};
    for (size_t health = 1; health < healthNames.size(); ++health) {
        const QByteArray number = QByteArray::number(quint64(health));
        commands.push_back(commandOn("ZCOUNT", store_.keys().verdicts(), {number, number}));
    }
    const Replies replies = co_await send(std::move(commands));
    HealthCounts counts{replies[0].number()};
    for (size_t health = 1; health < counts.size(); ++health) {
        counts.at(health) = replies[health].number();
        counts[0] = std::max<qint64>(0, counts[0] - counts.at(health));
    }
    // The nodes judge nothing during a pause of the namespace.
    const Meta space = co_await meta();
    if (space.pause && space.pause->holdsAt(space.now)) {
        const qint64 retired = counts[size_t(Health::Retired)];
        counts = {0, retired, std::max<qint64>(0, replies[0].number() - retired)};
    }
    co_return counts;
}

} // namespace solocron::store
