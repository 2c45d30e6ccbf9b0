#include "redis/info.h"

#include <QStringList>

namespace solocron::redis {

QHash<QString, QString> parseInfo(const Reply& reply) {
    QHash<QString, QString> fields;
    for (const QString& line : reply.text().split('\n')) {
        const qsizetype colon = line.indexOf(':');
        if (colon > 0 && !line.startsWith('#')) {
            fields.insert(line.left(colon), line.mid(colon + 1).trimmed());
        }
    }
    return fields;
}

} // namespace solocron::redis
