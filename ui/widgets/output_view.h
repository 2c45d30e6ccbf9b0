#pragma once

#include <QTimer>
#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace solocron::ui {

/// A run's output as plain text, with follow, search, copy and save. It takes in a large text a piece
/// at a time, so that no output stalls the window.
class OutputView : public QWidget {
    Q_OBJECT

public:
    OutputView();

    /// Keeps what the new output shares with the old, and with it the selection and the scroll.
    void setOutput(const QByteArray& bytes);
    /// Empties the view, which shows this until it has output.
    void reset(const QString& placeholder);
    void setPlaceholder(const QString& placeholder);

private:
    QLayout* createTools();
    void showNextPiece();
    void scrollIfFollowing();
    void find(bool backwards);
    void chooseFile();
    void save(const QString& path);

    QPlainTextEdit* text_;
    QLineEdit* search_;
    QCheckBox* follow_;
    QLabel* status_;
    QTimer feeder_;
    QByteArray bytes_;
    /// For each piece that is shown: where it ends in `bytes_`, and in the document.
    QList<std::pair<qsizetype, int>> pieces_;
};

} // namespace solocron::ui
