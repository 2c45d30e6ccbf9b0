#include "ui/pages/locks_page.h"

#include "ui/models/words.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QPushButton>
#include <QSpinBox>

namespace solocron::ui {
namespace {

QString patternText(const client::WatchPattern& pattern) {
    return oneLine(pattern.glob, 24) + (pattern.db ? QString(" in db %1").arg(*pattern.db) : QString());
}

} // namespace

LocksPage::LocksPage(Session& session, const Actions& actions)
    : Page(session), table_(newTable(session.locks(), "locks", "Locks")), count_(mutedLabel()),
      glob_(named(new QLineEdit, "glob", "Pattern of keys to watch")),
      db_(named(new QSpinBox, "db", "Database to watch")), chips_(new QHBoxLayout),
      problem_(named(new Notice(Notice::Shape::Banner), "locksProblem")) {
    table_->addAction(actions.release);
    setFocusProxy(table_);
    QVBoxLayout* column = tightColumn(this);
    column->addLayout(headingRow({newSearch(session.locks(), "Search keys and holders"),
                                  actionButton(actions.release), nullptr, count_}));
    column->addWidget(problem_);
    column->addWidget(table_, 1);
    column->addLayout(createWatchBar());
    connect(&animator_, &QTimer::timeout, this, &LocksPage::animate);
    connect(table_, &Table::activated, this, [this](const QModelIndex& index) {
        if (const QString job = session_.locks().find(index.data(keyRole).toString())->job; !job.isEmpty()) {
            Q_EMIT jobChosen(job);
        }
    });
}

QLayout* LocksPage::createWatchBar() {
    glob_->setPlaceholderText("job-lock:*");
    glob_->setToolTip("A glob, as for SCAN. Left empty, it watches ShedLock's keys.");
    glob_->setFixedWidth(190);
    db_->setRange(-1, 9999);
    db_->setValue(-1);
    db_->setPrefix("db ");
    db_->setSpecialValueText("this db");
    auto* add = named(new QPushButton("Watch"), "watch");
    connect(glob_, &QLineEdit::returnPressed, add, &QPushButton::click);
    connect(add, &QPushButton::clicked, this, [this] {
        const QString glob = glob_->text().trimmed();
        watch({glob.isEmpty() ? glob_->placeholderText() : glob,
               db_->value() < 0 ? std::nullopt : std::optional(db_->value())});
        glob_->clear();
    });
    QHBoxLayout* row = headingRow({mutedLabel("Other programs' keys"), glob_, db_, add});
    row->addLayout(chips_);
    row->addStretch(8);
    return row;
}

void LocksPage::refresh() {
    count_->setText(shownCountText(session_.locks(), "key"));
    problem_->say({Glyph::Alert, Tone::Warning}, session_.locksProblem());
    table_->setEmptyState(
        emptyState(session_.locks().total() > 0
                       ? EmptyState{Glyph::Search, "No key matches", "Clear the search."}
                       : EmptyState{Glyph::Lock,
                                    session_.link().hasData || !session_.watchPatterns().isEmpty()
                                        ? "No lock is held"
                                        : "See the locks that you already have",
                                    "To see the keys of ShedLock, Redisson or a SETNX recipe, give a pattern "
                                    "below and choose Watch. "
                                    "Solocron's own leases and groups appear while their runs last."}));
    showPatterns();
    animate();
}

/// Repaints as often as the fastest bar moves by a pixel, within reason.
void LocksPage::animate() {
    Duration shortest = Duration::max();
    for (const QString& key : table_->visibleKeys()) {
        const client::LockStatus* lock = session_.locks().find(key);
        shortest = std::min(shortest, lock->ttl ? *lock->length : shortest);
    }
    const Duration frame = std::max(33ms, shortest / std::max(1, table_->columnWidth(LocksModel::TtlColumn)));
    if (!isVisible() || !session_.isConnected() || frame >= 1s) {
        return animator_.stop();
    }
    animator_.start(frame);
    table_->updateColumn(LocksModel::TtlColumn);
}

void LocksPage::showPatterns() {
    if (std::exchange(shownPatterns_, session_.watchPatterns()) == session_.watchPatterns()) {
        return;
    }
    while (const std::unique_ptr<QLayoutItem> item{chips_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (const client::WatchPattern& pattern : shownPatterns_) {
        auto* chip = named(new QPushButton(patternText(pattern).replace('&', "&&") + "  ×"), "unwatch",
                           "Stop watching " + pattern.glob);
        chip->setToolTip(plainTip(chip->accessibleName()));
        chip->setMinimumWidth(40);
        connect(chip, &QPushButton::clicked, this, [this, pattern] { unwatch(pattern); });
        chips_->addWidget(chip);
    }
}

void LocksPage::watch(const client::WatchPattern& pattern) {
    QList<client::WatchPattern> patterns = session_.watchPatterns();
    patterns.removeAll(pattern);
    session_.setWatchPatterns(patterns << pattern);
}

void LocksPage::unwatch(const client::WatchPattern& pattern) {
    QList<client::WatchPattern> patterns = session_.watchPatterns();
    patterns.removeAll(pattern);
    session_.setWatchPatterns(patterns);
}

} // namespace solocron::ui
