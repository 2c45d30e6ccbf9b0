#include "ui/widgets/output/ink_format.h"

#include "ui/theme/theme.h"

namespace solocron::ui {
namespace {

QColor terminalColour(quint32 code) {
    const Colours& set = colours();
    if (code >= Ink::trueColour) {
        return QColor::fromRgb(code);
    }
    if (code < 16) {
        const QColor named[] = {{0x30, 0x34, 0x3c}, set.bad,           set.good,
                                set.warning,        set.accent,        {0xb0, 0x5c, 0xd6},
                                {0x14, 0x96, 0xa8}, {0xd0, 0xd4, 0xdc}};
        return code == 8 ? set.muted : named[code % 8];
    }
    if (code >= 232) {
        const int grey = 8 + 10 * int(code - 232);
        return {grey, grey, grey};
    }
    const auto level = [code](quint32 unit) {
        const int step = int((code - 16) / unit % 6);
        return step == 0 ? 0 : 55 + 40 * step;
    };
    return {level(36), level(6), level(1)};
}

QColor legibleOn(const QColor& ground, QColor colour) {
    constexpr int leastDifference = 90;
    const int groundGrey = qGray(ground.rgb());
    const int extreme = groundGrey < 128 ? 255 : 0;
    while (std::abs(qGray(colour.rgb()) - groundGrey) < leastDifference) {
        const auto moved = [extreme](int part) { return (5 * part + extreme) / 6; };
        colour = {moved(colour.red()), moved(colour.green()), moved(colour.blue())};
    }
    return colour;
}

} // namespace

QTextCharFormat formatOf(const Ink& ink) {
    QTextCharFormat format;
    if (ink == Ink()) {
        return format;
    }
    QColor text = ink.foreground ? terminalColour(*ink.foreground)
                  : ink.isFaint  ? colours().muted
                                 : colours().text;
    QColor ground = ink.background ? terminalColour(*ink.background) : colours().surface;
    if (ink.isInverse) {
        std::swap(text, ground);
    }
    format.setForeground(legibleOn(ground, text));
    if (ink.background || ink.isInverse) {
        format.setBackground(ground);
    }
    format.setFontWeight(ink.isBold ? QFont::Bold : QFont::Normal);
    format.setFontItalic(ink.isItalic);
    format.setFontUnderline(ink.isUnderlined);
    format.setFontStrikeOut(ink.isStruck);
    return format;
}

} // namespace solocron::ui
