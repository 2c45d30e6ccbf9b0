#include "ui/widgets/output_view.h"

#include "base/text.h"
#include "ui/theme/glyphs.h"
#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QSaveFile>
#include <QScrollBar>

namespace solocron::ui {
namespace {

constexpr qsizetype pieceBytes = 8 * 1024;
/// Laying out a line costs more than its length, so longer ones are broken.
constexpr qsizetype longestLine = 1000;

/// Up to the last line end that fits or, with none, to a character boundary.
QByteArray firstPiece(QByteArrayView rest) {
    if (rest.size() <= pieceBytes) {
        return rest.toByteArray();
    }
    qsizetype size = rest.first(pieceBytes).lastIndexOf('\n') + 1;
    if (size == 0) {
        for (size = pieceBytes; size > pieceBytes - 3 && (rest[size] & 0xc0) == 0x80;) {
            --size;
        }
    }
    return rest.first(size).toByteArray();
}

QString shownText(const QByteArray& bytes) {
    QStringList lines;
    for (QString line : QString::fromUtf8(bytes).replace("\r\n", "\n").replace('\r', '\n').split('\n')) {
        line = printable(line.replace('\t', "    "));
        do {
            const qsizetype size = line.size() > longestLine && line[longestLine].isLowSurrogate()
                                       ? longestLine + 1
                                       : longestLine;
            lines.append(line.left(size));
            line = line.mid(size);
        } while (!line.isEmpty());
    }
    return lines.join('\n');
}

} // namespace

OutputView::OutputView()
    : text_(named(codeView(), "output", "Output")), search_(searchField("Find in output")),
      follow_(named(new QCheckBox("Follow"), "follow")), status_(mutedLabel()) {
    text_->setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    search_->setObjectName("find");
    search_->setToolTip("Enter finds the next match, Shift+Enter the previous");
    follow_->setChecked(true);
    status_->setMinimumWidth(1);
    QVBoxLayout* column = tightColumn(this);
    column->setSpacing(6);
    column->addLayout(createTools());
    column->addWidget(text_);

    connect(&feeder_, &QTimer::timeout, this, &OutputView::showNextPiece);
    connect(follow_, &QCheckBox::toggled, this, &OutputView::scrollIfFollowing);
    QScrollBar* bar = text_->verticalScrollBar();
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { follow_->setChecked(bar->sliderPosition() == bar->maximum()); });
    connect(search_, &QLineEdit::returnPressed, this,
            [this] { find(QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
    connect(search_, &QLineEdit::textChanged, this, [this] {
        text_->moveCursor(QTextCursor::Start);
        find(false);
    });
}

QLayout* OutputView::createTools() {
    auto* copy = new QAction(iconOf(Glyph::Copy), "Copy the output", this);
    auto* saveAs = new QAction(iconOf(Glyph::Save), "Save the output…", this);
    connect(copy, &QAction::triggered, this, [this] {
        QGuiApplication::clipboard()->setText(QString::fromUtf8(bytes_));
        status_->setText("Copied");
    });
    connect(saveAs, &QAction::triggered, this, &OutputView::chooseFile);
    return rowOf({search_, status_, nullptr, follow_,
                  named(actionButton(copy, Qt::ToolButtonIconOnly), "copyOutput", copy->text()),
                  named(actionButton(saveAs, Qt::ToolButtonIconOnly), "saveOutput", saveAs->text())});
}

void OutputView::reset(const QString& placeholder) {
    setOutput({});
    setPlaceholder(placeholder);
    status_->clear();
    follow_->setChecked(true);
}

void OutputView::setPlaceholder(const QString& placeholder) {
    text_->setPlaceholderText(placeholder);
}

void OutputView::setOutput(const QByteArray& bytes) {
    const qsizetype shared = std::ranges::mismatch(bytes, bytes_).in1 - bytes.begin();
    // A piece that stops inside a line may stop inside a character too, so it is read again.
    const auto stale = [&](qsizetype end) {
        return end > shared || (end == bytes_.size() && bytes_.back() != '\n');
    };
    if (bytes == bytes_) {
        return;
    }
    while (!pieces_.isEmpty() && stale(pieces_.last().first)) {
        pieces_.removeLast();
    }
    bytes_ = bytes;
    showNextPiece();
}

void OutputView::showNextPiece() {
    const auto [offset, position] = pieces_.value(pieces_.size() - 1);
    const QByteArray piece = firstPiece(QByteArrayView(bytes_).sliced(offset));
    const bool more = offset + piece.size() < bytes_.size();
    const int scroll = text_->verticalScrollBar()->value();
    QTextCursor cursor(text_->document());
    cursor.setPosition(position);
    cursor.movePosition(QTextCursor::End, QTextCursor::KeepAnchor);
    cursor.insertText(shownText(piece) + (more && !piece.endsWith('\n') ? "\n" : ""));
    if (!piece.isEmpty()) {
        pieces_.append({offset + piece.size(), cursor.position()});
    }
    text_->verticalScrollBar()->setValue(scroll);
    scrollIfFollowing();
    more ? feeder_.start(1) : feeder_.stop();
}

void OutputView::scrollIfFollowing() {
    if (follow_->isChecked()) {
        text_->verticalScrollBar()->setValue(text_->verticalScrollBar()->maximum());
    }
}

void OutputView::find(bool backwards) {
    const QString words = search_->text();
    const auto flags = backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags();
    bool found = words.isEmpty() || text_->find(words, flags);
    if (!found) {
        text_->moveCursor(backwards ? QTextCursor::End : QTextCursor::Start);
        found = text_->find(words, flags);
    }
    follow_->setChecked(follow_->isChecked() && words.isEmpty());
    status_->setText(found ? "" : "No match");
}

void OutputView::chooseFile() {
    auto* dialog = new QFileDialog(this, "Save the output");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile("output.txt");
    connect(dialog, &QFileDialog::fileSelected, this, &OutputView::save);
    dialog->open();
}

void OutputView::save(const QString& path) {
    QSaveFile file(path);
    const bool saved = file.open(QIODevice::WriteOnly) && file.write(bytes_) >= 0 && file.commit();
    status_->setText(saved ? "Saved" : "Not saved: " + file.errorString());
}

} // namespace solocron::ui
