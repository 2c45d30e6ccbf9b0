#include "ui/models/text/terminal.h"

#include <QRegularExpression>

namespace solocron::ui {
namespace {

constexpr char32_t escapeCharacter = 0x1b;
constexpr qsizetype longestParameters = 100;

/// Takes what follows a 38 or a 48: "5;N" or "2;R;G;B".
std::optional<quint32> takeColour(QList<int>& codes) {
    const auto next = [&codes] {
        return quint32(codes.isEmpty() ? 0 : std::clamp(codes.takeFirst(), 0, 255));
    };
    const quint32 form = next();
    if (form != 2) {
        return form == 5 ? std::optional(next()) : std::nullopt;
    }
    const quint32 red = next();
    const quint32 green = next();
    return Ink::trueColour | red << 16 | green << 8 | next();
}

void applyCode(Ink& ink, int code, QList<int>& following) {
    static constexpr std::tuple<int, int, bool Ink::*> switches[] = {
        {1, 22, &Ink::isBold},       {2, 22, &Ink::isFaint},   {3, 23, &Ink::isItalic},
        {4, 24, &Ink::isUnderlined}, {7, 27, &Ink::isInverse}, {9, 29, &Ink::isStruck}};
    for (const auto& [on, off, member] : switches) {
        ink.*member = code == on || (ink.*member && code != off);
    }
    const int tens = code / 10;
    const int unit = code % 10;
    std::optional<quint32>& colour = tens == 3 || tens == 9 ? ink.foreground : ink.background;
    if (code == 0) {
        ink = {};
    } else if (tens == 3 || tens == 4) {
        colour = unit < 8 ? std::optional<quint32>(unit) : unit == 8 ? takeColour(following) : std::nullopt;
    } else if ((tens == 9 || tens == 10) && unit < 8) {
        colour = unit + 8;
    } else if (code == 58) {
        takeColour(following);
    }
}

QList<int> codesIn(const QString& text, QChar separator) {
    QList<int> codes;
    for (const QString& code : text.split(separator)) {
        codes.append(code.toInt());
    }
    return codes;
}

/// A colour's numbers follow its code after semicolons, or after colons with room for a colour space.
void applyCodes(Ink& ink, QString parameters) {
    static const QRegularExpression colourSpace(R"(([345]8:2:)\d*:(?=\d*:\d*:\d*))");
    static const QRegularExpression underlineShape(R"((?<![0-9:])4:[1-9])");
    parameters.replace(colourSpace, "\\1").replace(underlineShape, "4").replace(':', ';');
    for (QList<int> codes = codesIn(parameters, ';'); !codes.isEmpty();) {
        const int code = codes.takeFirst();
        applyCode(ink, code, codes);
    }
}

void appendInked(QList<InkedText>& texts, char32_t character, const Ink& ink) {
    if (texts.isEmpty() || texts.last().ink != ink) {
        texts.append({{}, ink});
    }
    texts.last().text += QStringView(QChar::fromUcs4(character));
}

/// Separators would end a line of the document, and the others reorder or restructure its text.
bool mustBeSpelled(char32_t character) {
    return character == 0x2028 || character == 0x2029 || (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || (character >= 0xfdd0 && character <= 0xfdef);
}

} // namespace

QList<InkedText> Terminal::write(const QString& text) {
    for (const char32_t character : text.toUcs4()) {
        take(character);
    }
    return std::exchange(ended_, {});
}

QList<InkedText> Terminal::openLine() const {
    QList<InkedText> texts;
    appendLine(texts);
    return texts;
}

/// No sequence outlasts its line, so one that is never closed hides little.
void Terminal::take(char32_t character) {
    if (character == '\n' || character == escapeCharacter) {
        state_ = State::Text;
    }
    if (state_ == State::Text) {
        takeText(character);
    } else if (state_ == State::Escape) {
        takeEscape(character);
    } else if (state_ == State::String) {
        state_ = character == '\a' ? State::Text : State::String;
    } else if (character >= ' ' && character < '@' && parameters_.size() < longestParameters) {
        parameters_ += QChar(character);
    } else {
        state_ = State::Text;
        obey(character);
    }
}

void Terminal::takeText(char32_t character) {
    if (character == escapeCharacter) {
        state_ = State::Escape;
    } else if (character == '\n') {
        endLine();
    } else if (character == '\r' || character == '\b') {
        column_ = character == '\r' ? 0 : std::max(0, column_ - 1);
    } else if (character == '\t') {
        column_ = std::min(width, column_ / 8 * 8 + 8);
    } else if (QChar::category(character) == QChar::Other_Control || mustBeSpelled(character)) {
        const QString spelled = QString::asprintf(character < 0x100 ? "\\x%02x" : "\\u%04x", uint(character));
        for (const QChar part : spelled) {
            print(part.unicode());
        }
    } else {
        print(character);
    }
}

void Terminal::takeEscape(char32_t character) {
    parameters_.clear();
    const bool opensString = character < 0x80 && QLatin1String("]PX^_").contains(QChar(character));
    state_ = character == '['                       ? State::Sequence
             : opensString                          ? State::String
             : character >= ' ' && character <= '/' ? State::Escape
                                                    : State::Text;
}

void Terminal::obey(char32_t command) {
    static const QRegularExpression numbers(R"(\A[0-9;:]*\z)");
    if (!numbers.match(parameters_).hasMatch()) {
        return;
    }
    const int count = std::clamp(parameters_.toInt(), 1, width);
    if (command == 'm') {
        applyCodes(ink_, parameters_);
    } else if (command == 'K') {
        erase(parameters_.toInt());
    } else if (command == 'G') {
        column_ = count - 1;
    } else if (command == 'C' || command == 'D') {
        column_ = std::clamp(column_ + (command == 'C' ? count : -count), 0, width - 1);
    }
}

/// 0: from the cursor on. 1: up to the cursor. 2: the whole line.
void Terminal::erase(int mode) {
    if (mode == 1) {
        std::fill_n(line_.begin(), std::min<qsizetype>(column_ + 1, line_.size()), Place());
    } else {
        line_.resize(mode == 0 ? std::min<qsizetype>(column_, line_.size()) : 0);
    }
}

void Terminal::print(char32_t character) {
    if (column_ == width) {
        endLine();
    }
    line_.resize(std::max<qsizetype>(line_.size(), column_ + 1));
    line_[column_++] = {character, ink_};
}

void Terminal::endLine() {
    appendLine(ended_);
    appendInked(ended_, '\n', ended_.isEmpty() ? Ink() : Ink(ended_.last().ink));
    line_.clear();
    column_ = 0;
}

void Terminal::appendLine(QList<InkedText>& texts) const {
    for (const Place& place : line_) {
        appendInked(texts, place.character, place.ink);
    }
}

QString plainOutput(const QByteArray& bytes) {
    Terminal terminal;
    const QList<InkedText> ended = terminal.write(QString::fromUtf8(bytes));
    QString plain;
    for (const InkedText& inked : ended + terminal.openLine()) {
        plain += inked.text;
    }
    return plain;
}

} // namespace solocron::ui
