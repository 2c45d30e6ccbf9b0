#include "ui/widgets/output/output_view.h"

#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/basic/saving.h"
#include "ui/widgets/output/ink_format.h"
#include "ui/widgets/table/search_field.h"

#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QStringMatcher>

namespace solocron::ui {
namespace {

constexpr qsizetype pieceBytes = 8 * 1024;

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

void insertInked(QTextCursor& cursor, const QList<InkedText>& texts) {
    for (const InkedText& inked : texts) {
        cursor.insertText(inked.text, formatOf(inked.ink));
    }
}

} // namespace

OutputView::OutputView()
    : text_(named(codeView(), "output", "Output")), search_(new SearchField("Find in output")),
      follow_(named(new QCheckBox("Follow"), "follow")), status_(named(mutedLabel(), "outputStatus")),
      ground_(colours().surface) {
    setFocusProxy(text_);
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
    auto* save = new QAction(iconOf(Glyph::Save), "Save the output…", this);
    connect(copy, &QAction::triggered, this, [this] {
        QGuiApplication::clipboard()->setText(QString::fromUtf8(bytes_));
        status_->setText("Copied");
    });
    connect(save, &QAction::triggered, this, [this] {
        saveAs(this, "Save the output", "output.txt", bytes_,
               [this](const QString& problem) { status_->setText(problem.isEmpty() ? "Saved" : problem); });
    });
    return rowOf({search_, status_, nullptr, follow_,
                  named(actionButton(copy, Qt::ToolButtonIconOnly), "copyOutput", copy->text()),
                  named(actionButton(save, Qt::ToolButtonIconOnly), "saveOutput", save->text())});
}

void OutputView::reset(const QString& placeholder) {
    setOutput({});
    setPlaceholder(placeholder);
    search_->clear();
    status_->clear();
    follow_->setChecked(true);
}

void OutputView::setPlaceholder(const QString& placeholder) {
    text_->setPlaceholderText(placeholder);
    // Qt 6.4 does not repaint when one placeholder takes the place of another.
    text_->viewport()->update();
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
    while (!pieces_.isEmpty() && stale(pieces_.last().offset)) {
        pieces_.removeLast();
    }
    bytes_ = bytes;
    showNextPiece();
}

void OutputView::showNextPiece() {
    Mark mark = pieces_.value(pieces_.size() - 1);
    const QByteArray piece = firstPiece(QByteArrayView(bytes_).sliced(mark.offset));
    const int scroll = text_->verticalScrollBar()->value();
    QTextCursor cursor(text_->document());
    cursor.beginEditBlock();
    cursor.setPosition(mark.position);
    cursor.movePosition(QTextCursor::End, QTextCursor::KeepAnchor);
    cursor.removeSelectedText();
    insertInked(cursor, mark.terminal.write(QString::fromUtf8(piece)));
    mark.offset += piece.size();
    mark.position = cursor.position();
    insertInked(cursor, mark.terminal.openLine());
    cursor.endEditBlock();
    if (!piece.isEmpty()) {
        pieces_.append(mark);
    }
    text_->verticalScrollBar()->setValue(scroll);
    scrollIfFollowing();
    if (mark.offset < bytes_.size()) {
        return feeder_.start(1);
    }
    feeder_.stop();
    if (!search_->text().isEmpty()) {
        text_->textCursor().hasSelection() ? countMatches() : find(false);
    }
}

void OutputView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange &&
        std::exchange(ground_, colours().surface) != colours().surface) {
        pieces_.clear();
        showNextPiece();
    }
}

void OutputView::search(const QString& words) {
    search_->setText(words);
}

void OutputView::scrollIfFollowing() {
    if (follow_->isChecked()) {
        text_->verticalScrollBar()->setValue(text_->verticalScrollBar()->maximum());
    }
}

void OutputView::find(bool backwards) {
    const QString words = search_->text();
    const auto flags = backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags();
    const QTextDocument* document = text_->document();
    QTextCursor match = document->find(words, text_->textCursor(), flags);
    if (match.isNull()) {
        match = document->find(words, backwards ? document->characterCount() - 1 : 0, flags);
    }
    if (!match.isNull()) {
        follow_->setChecked(false);
        text_->setTextCursor(match);
    }
    countMatches();
}

void OutputView::countMatches() {
    const QString words = search_->text();
    if (words.isEmpty()) {
        return status_->clear();
    }
    const QString shown = text_->toPlainText();
    const QStringMatcher matcher(words, Qt::CaseInsensitive);
    const int selected = text_->textCursor().selectionStart();
    qint64 all = 0;
    qint64 reached = 0;
    for (qsizetype at = matcher.indexIn(shown); at >= 0; at = matcher.indexIn(shown, at + words.size())) {
        ++all;
        reached += at <= selected ? 1 : 0;
    }
    status_->setText(all == 0 ? "No match" : numberText(reached) + " of " + numberText(all));
}

} // namespace solocron::ui
