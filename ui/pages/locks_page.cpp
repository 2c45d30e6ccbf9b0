#include "ui/pages/locks_page.h"

#include "client/diagnosis/wording.h"
#include "ui/models/text/words.h"
#include "ui/widgets/basic/facts.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/table/tenure_strip.h"

#include <QPushButton>
#include <QScrollBar>
#include <QSpinBox>

namespace solocron::ui {
namespace {

constexpr int mostHoldingRuns = 5000;

QString patternText(const client::WatchPattern& pattern) {
    return oneLine(pattern.glob, 24) + (pattern.db ? QString(" in db %1").arg(*pattern.db) : QString());
}

} // namespace

LocksPage::LocksPage(Session& session, const Actions& actions)
    : Page(session), feed_(session), table_(newTable(session.locks(), "locks", "Locks")),
      legend_(new HolderLegend), strip_(new TenureStrip(*legend_, this)),
      details_(named(new Facts, "lockDetails", "The selected lock")), count_(mutedLabel()),
      glob_(named(new QLineEdit, "glob", "Pattern of keys to watch")),
      db_(named(new QSpinBox, "db", "Database to watch")), chips_(new QHBoxLayout),
      problem_(named(new Notice(Notice::Shape::Banner), "locksProblem")) {
    table_->addActions({actions.cancel, actions.release});
    table_->hideColumn(LocksModel::ValueColumn);
    table_->hideColumn(LocksModel::TokenColumn);
    table_->setItemDelegateForColumn(LocksModel::HistoryColumn, strip_);
    details_->setContentsMargins(12, 8, 12, 0);
    setFocusProxy(table_);
    QVBoxLayout* column = tightColumn(this);
    column->addLayout(headingRow({newSearch(session.locks(), "Search keys and holders"),
                                  actionButton(actions.release), nullptr, legend_, count_}));
    column->addWidget(problem_);
    column->addWidget(table_, 1);
    column->addWidget(details_);
    column->addLayout(createWatchBar());
    connect(&animator_, &QTimer::timeout, this, &LocksPage::animate);
    gatherer_.setSingleShot(true);
    gatherer_.setInterval(200ms);
    connect(&gatherer_, &QTimer::timeout, this, &LocksPage::showHistory);
    connect(&feed_.model(), &TableModel::updated, this, &LocksPage::refreshIfVisible);
    connect(table_->verticalScrollBar(), &QScrollBar::valueChanged, this, &LocksPage::refreshIfVisible);
    connect(table_, &Table::selectionEdited, this, [this] {
        details_->setFacts({});
        showDetails();
    });
    connect(table_, &Table::activated, this,
            [this](const QModelIndex& index) { open(index.data(keyRole).toString()); });
    connect(strip_, &TenureStrip::runChosen, this, &Page::runChosen);
    connect(&session, &Session::targetChanged, this, [this] {
        followed_.clear();
        legend_->clear();
    });
}

void LocksPage::hideEvent(QHideEvent* /*event*/) {
    feed_.suspend();
    followed_.clear();
}

void LocksPage::open(const QString& key) {
    const LockRow* lock = session_.locks().find(key);
    if (lock == nullptr) {
        return;
    }
    if (const std::vector<Run> runs = runsHolding(*lock, session_.jobs()); !runs.empty()) {
        Q_EMIT runChosen(runs.front());
    } else if (const QStringList jobs = session_.locks().jobsUsing(*lock); !jobs.isEmpty()) {
        Q_EMIT jobChosen(jobs.first());
    }
}

void LocksPage::followHolders() {
    QSet<QString> jobs;
    for (const QString& key : table_->visibleKeys()) {
        const QStringList users = session_.locks().jobsUsing(*session_.locks().find(key));
        jobs += QSet<QString>(users.begin(), users.end());
    }
    if (!followed_.contains(jobs) && !feed_.isLoading() && session_.isConnected()) {
        followed_ = jobs;
        feed_.follow({.jobs = jobs.values(),
                      .since = session_.clock().now() - lockHistorySpan,
                      .limit = mostHoldingRuns,
                      .withDelayed = false});
    }
}

void LocksPage::showHistory() {
    if (!isVisible()) {
        return;
    }
    followHolders();
    const LocksModel& locks = session_.locks();
    const std::vector<const Run*> runs = feed_.model().inOrder();
    QHash<QString, std::vector<Tenure>> tenures;
    for (const QString& key : table_->visibleKeys()) {
        for (const Tenure& tenure : tenures[key] = locks.tenuresOf(*locks.find(key), runs)) {
            legend_->add(tenure.holder);
        }
    }
    strip_->setTenures(std::move(tenures));
    table_->updateColumn(LocksModel::HistoryColumn);
}

/// Each lock has the same two lines, so that the table keeps its height as holders come and go.
void LocksPage::showDetails() {
    const LockRow* lock = session_.locks().find(table_->currentKey());
    details_->setVisible(lock != nullptr);
    if (lock == nullptr) {
        return;
    }
    const QStringList jobs = session_.locks().jobsUsing(*lock);
    const QString token =
        lock->fencingToken ? QString("fencing token %1").arg(*lock->fencingToken) : QString();
    details_->setFacts(
        {{"Value", lock->value.isEmpty() ? "None" : QString::fromUtf8(lock->value)},
         {"Used by", dotted({jobs.isEmpty() ? "No job here" : client::listed(jobs, 8), token})}});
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
    count_->setText(dotted(
        {shownCountText(session_.locks(), "key"), numberText(session_.locks().heldCount()) + " held"}));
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
                                    "Solocron's own leases appear as their runs start."}));
    showPatterns();
    showDetails();
    animate();
    if (!gatherer_.isActive()) {
        gatherer_.start();
    }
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
