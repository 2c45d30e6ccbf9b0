#include "ui/theme/theme.h"

#include "ui/theme/flat_style.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QFontInfo>
#include <QPalette>
#include <QSettings>

namespace solocron::ui {
namespace {

constexpr Colours lightColours{.window = {0xf5, 0xf6, 0xf8},
                               .surface = {0xff, 0xff, 0xff},
                               .sidebar = {0xe9, 0xec, 0xf1},
                               .line = {0xdb, 0xdf, 0xe6},
                               .hover = {0xdf, 0xe3, 0xea},
                               .selection = {0xe0, 0xeb, 0xfd},
                               .text = {0x1c, 0x22, 0x2c},
                               .muted = {0x5e, 0x68, 0x78},
                               .disabled = {0x9f, 0xa6, 0xb1},
                               .good = {0x1a, 0x85, 0x4d},
                               .bad = {0xcc, 0x2f, 0x35},
                               .warning = {0xa8, 0x62, 0x00},
                               .accent = {0x22, 0x64, 0xd8}};

constexpr Colours darkColours{.window = {0x1f, 0x23, 0x2a},
                              .surface = {0x18, 0x1b, 0x21},
                              .sidebar = {0x13, 0x15, 0x1a},
                              .line = {0x32, 0x38, 0x43},
                              .hover = {0x2d, 0x33, 0x3d},
                              .selection = {0x21, 0x33, 0x50},
                              .text = {0xe2, 0xe6, 0xed},
                              .muted = {0x96, 0xa0, 0xb0},
                              .disabled = {0x62, 0x6a, 0x77},
                              .good = {0x46, 0xbd, 0x7f},
                              .bad = {0xf6, 0x70, 0x70},
                              .warning = {0xe8, 0xad, 0x42},
                              .accent = {0x68, 0xa4, 0xff}};

const Colours* currentColours = &lightColours;

QPalette paletteOf(const Colours& set) {
    QPalette palette(set.window, set.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, set.text);
        palette.setColor(QPalette::Disabled, role, set.disabled);
    }
    // Qt draws the edges of what the style sheet leaves alone, such as a choice's list, in these.
    for (const auto role :
         {QPalette::Light, QPalette::Midlight, QPalette::Mid, QPalette::Dark, QPalette::Shadow}) {
        palette.setColor(role, set.line);
    }
    palette.setColor(QPalette::Link, set.accent);
    palette.setColor(QPalette::AlternateBase, set.window);
    palette.setColor(QPalette::Base, set.surface);
    palette.setColor(QPalette::ToolTipBase, set.surface);
    palette.setColor(QPalette::PlaceholderText, set.muted);
    palette.setColor(QPalette::Highlight, set.accent);
    palette.setColor(QPalette::HighlightedText, set.surface);
    return palette;
}

QString styleSheetOf(const Colours& set) {
    QFile file(":/theme/widgets.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::pair<const char*, QColor> names[] = {
        {"@window", set.window}, {"@surface", set.surface}, {"@line", set.line},
        {"@hover", set.hover},   {"@text", set.text},       {"@muted", set.muted},
        {"@bad", set.bad},       {"@accent", set.accent},   {"@faint", faded(set.muted, 0.5)}};
    for (const auto& [name, colour] : names) {
        sheet.replace(name, colour.name(QColor::HexArgb));
    }
    return sheet;
}

} // namespace

QString schemeName(Scheme scheme) {
    return std::array{"system", "light", "dark"}[size_t(scheme)];
}

Scheme chosenScheme() {
    const QString name = QSettings().value("colours").toString();
    return name == schemeName(Scheme::Dark)    ? Scheme::Dark
           : name == schemeName(Scheme::Light) ? Scheme::Light
                                               : Scheme::System;
}

void chooseScheme(Scheme scheme) {
    QSettings().setValue("colours", schemeName(scheme));
    applyChosenScheme();
}

void applyChosenScheme() {
    const Scheme scheme = chosenScheme();
    // Read once, before our own palette hides the desktop's.
    static const bool systemIsDark = [] {
        const bool dark = QApplication::palette().window().color().lightness() < 128;
        QApplication::setStyle(new FlatStyle);
        return dark;
    }();
    const bool dark = scheme == Scheme::System ? systemIsDark : scheme == Scheme::Dark;
    currentColours = dark ? &darkColours : &lightColours;
    QApplication::setPalette(paletteOf(colours()));
    if (!QApplication::allWidgets().isEmpty()) {
        applyStyleSheet();
    }
}

void applyStyleSheet() {
    if (const QString sheet = styleSheetOf(colours()); sheet != qApp->styleSheet()) {
        qApp->setStyleSheet(sheet);
    }
}

const Colours& colours() {
    return *currentColours;
}

QColor colourOf(Tone tone) {
    const Colours& set = colours();
    return std::array{set.text, set.muted, set.good, set.bad, set.warning, set.accent}[size_t(tone)];
}

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(float(opacity));
    return colour;
}

QFont scaledFont(QFont font, double factor, bool strong) {
    font.setPointSizeF(QFontInfo(font).pointSizeF() * factor);
    font.setWeight(strong ? QFont::DemiBold : QFont::Normal);
    return font;
}

QFont fixedFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QFontInfo(QApplication::font()).pointSizeF());
    return font;
}

} // namespace solocron::ui
