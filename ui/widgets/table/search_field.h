#pragma once

#include <QLineEdit>
#include <QTimer>

#include <optional>

namespace solocron::ui {

class Table;

/// A field that searches what is below it. Escape empties it, and leaves it once it is empty. Down and Enter
/// go to the first row of its table, which is the first one in the field's parent.
class SearchField : public QLineEdit {
    Q_OBJECT

public:
    explicit SearchField(const QString& title);

    /// While its table's rows are on their way, Down and Enter wait for them.
    void setLoading(bool isLoading);

Q_SIGNALS:
    /// The text has changed, and typing has paused or Down or Enter is about to act on it.
    void settled();
    /// Enter was pressed, and its table has no row with these words.
    void unmatched(const QString& words);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    Table* table() const;
    void leave();
    void chooseRow(bool isEnter);

    QTimer typing_;
    bool isLoading_ = false;
    /// Set while a key waits for the rows: whether it is Enter.
    std::optional<bool> waitingKey_;
};

} // namespace solocron::ui
