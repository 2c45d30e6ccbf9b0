#include "job/files/job_writer.h"

#include "job/keys/keys.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace solocron {
namespace {

bool isControl(QChar character) {
    return character.category() == QChar::Other_Control;
}

/// Single quotes where they save escapes, so that a shell command stays readable.
QString tomlString(const QString& text) {
    if ((text.contains('"') || text.contains('\\')) && !text.contains('\'') &&
        std::ranges::none_of(text, isControl)) {
        return '\'' + text + '\'';
    }
    QString escaped;
    for (const QChar character : text) {
        if (const qsizetype index = QStringView(u"\"\\\n\t").indexOf(character); index >= 0) {
            escaped += QString('\\') + "\"\\nt"[index];
        } else {
            escaped += isControl(character) ? QString::asprintf("\\u%04x", character.unicode()) : character;
        }
    }
    return '"' + escaped + '"';
}

} // namespace

QString tomlKey(const QString& key) {
    static const QRegularExpression bare(R"(\A[-_0-9A-Za-z]+\z)");
    return bare.match(key).hasMatch() ? key : tomlString(key);
}

QString tomlValue(const QJsonValue& value) {
    QStringList parts;
    if (value.isArray()) {
        for (const QJsonValueConstRef item : value.toArray()) {
            parts += tomlValue(item);
        }
        return '[' + parts.join(", ") + ']';
    }
    if (value.isObject()) {
        for (const QString& key : value.toObject().keys()) {
            parts += tomlKey(key) + " = " + tomlValue(value[key]);
        }
        return parts.isEmpty() ? "{}" : "{ " + parts.join(", ") + " }";
    }
    return value.isBool() || value.isDouble() ? value.toVariant().toString() : tomlString(value.toString());
}

QString jobToToml(const QString& name, const QJsonObject& keys) {
    QStringList order = keys.keys();
    std::ranges::sort(order, {}, [](const QString& key) { return std::pair(jobKeys().indexOf(key), key); });
    QString text = "[jobs." + tomlKey(name) + "]\n";
    for (const QString& key : order) {
        text += tomlKey(key) + " = " + tomlValue(keys[key]) + '\n';
    }
    return text;
}

} // namespace solocron
