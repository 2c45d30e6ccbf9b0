#pragma once

#include "ui/models/text/look.h"

#include <QMetaType>

#include <vector>

namespace solocron::ui {

/// What a table shows at one place. All text is plain.
struct Cell {
    QString text;
    /// A second, quieter line.
    QString detail;
    Look look;
    /// The text takes the look's colour too.
    bool tinted = false;
    bool strong = false;
    /// A bar under the text, from 0 to 1, in the look's colour.
    std::optional<double> bar;
    /// Drawn as a strip of bars in place of text; oldest first.
    std::vector<Run> runs;
};

/// The item data role whose value is a Cell.
inline constexpr int cellRole = Qt::UserRole;
/// The item data role whose value is the row's key.
inline constexpr int keyRole = Qt::UserRole + 1;

} // namespace solocron::ui

Q_DECLARE_METATYPE(solocron::ui::Cell)
