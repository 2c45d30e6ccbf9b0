#pragma once

#include <QStringList>

namespace solocron {

/// The known key that the word misspells, or that other schedulers call so. Empty if none is near.
QString nearestKey(const QStringList& known, const QString& word);

} // namespace solocron
