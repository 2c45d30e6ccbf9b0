#pragma once

#include "ui/models/tables/table_model.h"

namespace solocron::ui {

/// The text, with an apostrophe wherever a spreadsheet could take what follows for a formula.
QString withoutFormulas(const QString& text);

/// These columns of the rows that pass the filters, in their order, as UTF-8 CSV. The second lines of a
/// column's cells make a column of their own.
QByteArray csvOf(const TableModel& model, const QList<int>& columns);

} // namespace solocron::ui
