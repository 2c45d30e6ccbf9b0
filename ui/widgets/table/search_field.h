#pragma once

#include <QLineEdit>

namespace solocron::ui {

class Table;

/// A field that searches what is below it. Escape empties it, and leaves it once it is empty. Down and Enter
/// go to the first row of its table, which is the first one in the field's parent.
class SearchField : public QLineEdit {
    Q_OBJECT

public:
    explicit SearchField(const QString& title);

Q_SIGNALS:
    /// Enter was pressed, and its table has no row with these words.
    void unmatched(const QString& words);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    Table* table() const;
    void leave();
};

} // namespace solocron::ui
