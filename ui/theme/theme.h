#pragma once

#include "ui/models/text/look.h"

#include <QColor>
#include <QFont>

namespace solocron::ui {

enum class Scheme { System, Light, Dark };

struct Colours {
    QColor window;
    QColor surface;
    QColor sidebar;
    QColor line;
    QColor hover;
    QColor selection;
    QColor text;
    QColor muted;
    QColor disabled;
    QColor good;
    QColor bad;
    QColor warning;
    QColor accent;
};

QString schemeName(Scheme scheme);
Scheme chosenScheme();
/// Remembers the scheme, and applies it.
void chooseScheme(Scheme scheme);
/// Styles the whole application. System is whichever of the two is nearer to the desktop's palette.
void applyChosenScheme();
/// The part of the scheme that waits until the first window has been put together. Under a style sheet, Qt
/// styles a widget again each time that one of its ancestors gets a parent.
void applyStyleSheet();

const Colours& colours();
QColor colourOf(Tone tone);
QColor faded(QColor colour, double opacity);

QFont scaledFont(QFont font, double factor, bool strong = false);
QFont fixedFont();

} // namespace solocron::ui
