#pragma once

#include "ui/models/text/terminal.h"

#include <QTimer>
#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace solocron::ui {

/// A run's output as a Terminal shows it, with follow, search, copy and save. It takes in a large text a
/// piece at a time, so that no output stalls the window.
class OutputView : public QWidget {
    Q_OBJECT

public:
    OutputView();

    /// Keeps what the new output shares with the old, and with it the selection and the scroll.
    void setOutput(const QByteArray& bytes);
    /// Empties the view, which shows this until it has output.
    void reset(const QString& placeholder);
    void setPlaceholder(const QString& placeholder);
    /// Finds the first match, now or when the output arrives.
    void search(const QString& words);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// How things stand after a piece has been shown.
    struct Mark {
        qsizetype offset = 0;
        /// Where the terminal's open line starts in the document.
        int position = 0;
        Terminal terminal;
    };

    QLayout* createTools();
    void showNextPiece();
    void scrollIfFollowing();
    void find(bool backwards);
    void countMatches();

    QPlainTextEdit* text_;
    QLineEdit* search_;
    QCheckBox* follow_;
    QLabel* status_;
    QTimer feeder_;
    QByteArray bytes_;
    QList<Mark> pieces_;
    /// The ground that the text's colours were chosen for.
    QColor ground_;
};

} // namespace solocron::ui
