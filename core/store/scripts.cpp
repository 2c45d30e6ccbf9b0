#include "store/scripts.h"

namespace solocron::store {

QMap<QByteArray, QByteArray> scriptSources() {
    const QMap<QByteArray, QByteArray> files{
#include "lua_sources.inc"
    };
    QByteArray library;
    for (const auto& [name, source] : files.asKeyValueRange()) {
        library += name.startsWith("lib/") ? source : "";
    }
    QMap<QByteArray, QByteArray> scripts;
    for (const auto& [name, source] : files.asKeyValueRange()) {
        if (!name.startsWith("lib/")) {
            scripts.insert(name, name.contains('/') ? source : library + source);
        }
    }
    return scripts;
}

} // namespace solocron::store
