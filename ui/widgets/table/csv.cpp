#include "ui/widgets/table/csv.h"

#include <QRegularExpression>

namespace solocron::ui {
namespace {

QString csvField(const QString& text) {
    return '"' + withoutFormulas(text).replace('"', "\"\"") + '"';
}

/// A title and a field for each row.
QList<QStringList> csvColumns(const TableModel& model, int column) {
    const QString title = model.columns()[column].title;
    QStringList texts{title};
    QStringList details{title + " (detail)"};
    bool hasDetails = false;
    for (int row = 0; row < model.rowCount(); ++row) {
        if (model.matches(row)) {
            const auto cell = model.index(row, column).data(cellRole).value<Cell>();
            texts.append(cell.text);
            details.append(cell.detail);
            hasDetails |= !cell.detail.isEmpty();
        }
    }
    return hasDetails ? QList{texts, details} : QList<QStringList>{texts};
}

} // namespace

/// A spreadsheet that expects another separator starts a cell after that one, whatever the quotes say.
QString withoutFormulas(const QString& text) {
    static const QRegularExpression start(R"((\A|[,;\t\r\n])(?=[\s"]*[-=+@－＝＋＠]))",
                                          QRegularExpression::UseUnicodePropertiesOption);
    return QString(text).replace(start, "\\1'");
}

QByteArray csvOf(const TableModel& model, const QList<int>& columns) {
    QList<QStringList> all;
    for (const int column : columns) {
        all += csvColumns(model, column);
    }
    // Without the mark, Excel reads the file in the computer's legacy encoding.
    QString csv(QChar::ByteOrderMark);
    for (qsizetype row = 0; row < all.value(0).size(); ++row) {
        QStringList fields;
        for (const QStringList& column : all) {
            fields.append(csvField(column[row]));
        }
        csv += fields.join(',') + "\r\n";
    }
    return csv.toUtf8();
}

} // namespace solocron::ui
