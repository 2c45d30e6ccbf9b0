#include "base/text.h"

#include <QRandomGenerator>

namespace solocron {

QString printable(const QString& text) {
    QString safe;
    safe.reserve(text.size());
    for (const QChar character : text) {
        if (character == '\n') {
            safe += "\\n";
        } else if (character.category() == QChar::Other_Control) {
            safe += QString::asprintf("\\x%02x", character.unicode());
        } else {
            safe += character;
        }
    }
    return safe;
}

QString capitalised(const QString& text) {
    return text.left(1).toUpper() + text.mid(1);
}

QString randomId() {
    return QString::asprintf("%016llx", QRandomGenerator::system()->generate64());
}

} // namespace solocron
