#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace solocron::ui {

/// How a program asked for its text to look.
struct Ink {
    /// 0 to 255 from the terminal's palette, or trueColour with 24 bits of RGB.
    std::optional<quint32> foreground;
    std::optional<quint32> background;
    bool isBold = false;
    bool isFaint = false;
    bool isItalic = false;
    bool isUnderlined = false;
    bool isStruck = false;
    bool isInverse = false;

    static constexpr quint32 trueColour = 1U << 24;
    bool operator==(const Ink&) const = default;
};

struct InkedText {
    QString text;
    Ink ink;
};

/// Reads a program's output as a terminal would, but only within the line that is being written: colours,
/// carriage returns, backspaces, tabs and erasing. Other escape sequences are dropped, and other control
/// characters are spelled out, so output can neither act nor change a line that has ended.
///
/// It is a value: a copy can go on from the same place with other text.
class Terminal {
public:
    /// Laying out a line costs more than its length, so longer ones are broken.
    static constexpr int width = 1000;

    /// Gives the lines that this text ends, each with its "\n".
    QList<InkedText> write(const QString& text);
    /// The line that later text may still change.
    QList<InkedText> openLine() const;

private:
    enum class State { Text, Escape, Sequence, String };
    struct Place {
        char32_t character = ' ';
        Ink ink;
    };

    void take(char32_t character);
    void takeText(char32_t character);
    void takeEscape(char32_t character);
    void obey(char32_t command);
    void erase(int mode);
    void print(char32_t character);
    void endLine();
    void appendLine(QList<InkedText>& texts) const;

    State state_ = State::Text;
    QString parameters_;
    Ink ink_;
    QList<Place> line_;
    int column_ = 0;
    QList<InkedText> ended_;
};

/// What a Terminal makes of the bytes, without the colours.
QString plainOutput(const QByteArray& bytes);

} // namespace solocron::ui
