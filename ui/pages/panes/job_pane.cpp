#include "ui/pages/panes/job_pane.h"

#include "client/diagnosis/wording.h"
#include "job/files/job_writer.h"
#include "ui/models/text/words.h"
#include "ui/pages/panes/chain_view.h"
#include "ui/pages/panes/explanation.h"
#include "ui/widgets/basic/facts.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/charts/duration_chart.h"
#include "ui/widgets/charts/trend_chart.h"

#include <QJsonDocument>
#include <QPushButton>
#include <QScrollArea>
#include <QTabWidget>

namespace solocron::ui {
namespace {

constexpr int historyLength = 300;
constexpr int longestDefinition = 16 * 1024;

/// As comments, newest first.
QString changeLogOf(const std::vector<client::Definition>& definitions) {
    QString log;
    for (const client::Definition& definition : definitions) {
        if (const QStringList changes = changesIn(definition, 200); !changes.isEmpty()) {
            const QString when = definition.since
                                     ? fullTimeText(*definition.since) + ", from " + oneLine(definition.node)
                                     : "earlier";
            log += "\n\n# Changed " + when + "\n#   " + changes.join("\n#   ");
        }
    }
    return log.left(longestDefinition);
}

} // namespace

JobPane::JobPane(Session& session, const Actions& actions)
    : Page(session), feed_(session), title_(named(titleLabel({}), "jobTitle")), subtitle_(wrappedLabel()),
      explanation_(new Explanation(session, actions)), chart_(new DurationChart(session.clock())),
      trend_(new TrendChart(session.clock())), tabs_(named(new QTabWidget, "jobTabs", "About the job")),
      history_(newTable(feed_.model(), "history", "History")), chain_(new ChainView(session, actions)),
      firings_(named(new Facts, "nextFirings", "Next firings")),
      then_(named(timeField(wallClock()), "then", "A time to explain")),
      whyThen_(named(new Notice, "whyThen")), definition_(named(codeView(), "definition", "Definition")) {
    history_->addActions(actions.forRuns());
    definition_->setStyleSheet("QPlainTextEdit { border-radius: 0; border-width: 1px 0 0 0; padding: 6px; }");
    tabs_->addTab(createHistoryTab(), "History");
    tabs_->addTab(chain_, "Chain");
    tabs_->addTab(createFiringsTab(), "Firings");
    tabs_->addTab(definition_, "Definition");
    tabs_->setTabVisible(ChainTab, false);
    tabs_->setMinimumHeight(210);
    QVBoxLayout* column = tightColumn(this);
    column->addLayout(createSummary());
    column->addWidget(tabs_, 1);
    hide();

    const auto open = [this](const QModelIndex& index) {
        if (const Run* run = feed_.model().find(index.data(keyRole).toString())) {
            Q_EMIT runChosen(Run(*run));
        }
    };
    connect(history_, &Table::clicked, this, open);
    connect(history_, &Table::activated, this, open);
    connect(chart_, &DurationChart::runChosen, this, &Page::runChosen);
    connect(explanation_, &Page::runChosen, this, &Page::runChosen);
    connect(chain_, &Page::runChosen, this, &Page::runChosen);
    connect(chain_, &Page::jobChosen, this, &Page::jobChosen);
    connect(chain_, &Page::selectionEdited, this, &Page::selectionEdited);
    connect(tabs_, &QTabWidget::currentChanged, this, &JobPane::refreshIfVisible);
    connect(&feed_.model(), &TableModel::updated, this, &JobPane::showRuns);
}

QLayout* JobPane::createSummary() {
    subtitle_->setProperty("muted", true);
    auto* column = new QVBoxLayout;
    column->setContentsMargins(14, 12, 14, 4);
    column->setSpacing(3);
    column->addWidget(title_);
    column->addWidget(subtitle_);
    column->addSpacing(4);
    column->addWidget(explanation_);
    return column;
}

QWidget* JobPane::createHistoryTab() {
    feed_.model().setOfOneJob();
    history_->hideColumn(RunsModel::JobColumn);
    history_->sortByColumn(RunsModel::TimeColumn, Qt::DescendingOrder);
    history_->holdRowsStill();
    QHBoxLayout* charts = rowOf({chart_, trend_}, {6, 7, 14, 0});
    charts->setSpacing(14);
    charts->setStretch(0, 3);
    charts->setStretch(1, 2);
    auto* tab = new QWidget;
    QVBoxLayout* column = tightColumn(tab);
    column->addLayout(charts);
    column->addWidget(history_, 1);
    return tab;
}

QWidget* JobPane::createFiringsTab() {
    auto* explain = named(new QPushButton("Explain"), "explain");
    connect(explain, &QPushButton::clicked, this, &JobPane::askWhyThen);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(14, 10, 14, 10);
    column->setSpacing(7);
    column->addWidget(captionLabel("What became of the firing at"));
    column->addLayout(rowOf({then_, explain, nullptr}));
    column->addWidget(whyThen_);
    column->addSpacing(4);
    column->addWidget(captionLabel("Next firings"));
    column->addWidget(firings_);
    column->addStretch();
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

void JobPane::setJob(const QString& job) {
    if (std::exchange(job_, job) == job) {
        return;
    }
    answers_ = std::make_unique<QObject>();
    shownDigest_.clear();
    whyThen_->clear();
    showInstant(*then_, session_.clock().now());
    feed_.clear();
    trend_->setDays({});
    nextTrendReading_ = {};
    explanation_->setJob(job);
    chain_->setJob(job);
    if (const client::JobStatus* status = session_.jobs().find(job)) {
        // A chain in trouble is shown at once, so that it is seen to follow when its cause is mended.
        const bool showsChain =
            isInChain(*status) && (needsAttention(status->health) || tabs_->currentIndex() == ChainTab);
        tabs_->setTabVisible(ChainTab, true);
        if (showsChain || tabs_->currentIndex() == ChainTab) {
            tabs_->setCurrentIndex(showsChain ? ChainTab : HistoryTab);
        }
    }
    setHidden(job.isEmpty());
    if (isVisible()) {
        followRuns();
        refresh();
    }
}

bool JobPane::isInChain(const client::JobStatus& job) const {
    return !job.definition->after.isEmpty() || !session_.index().followersOf(job.name).isEmpty();
}

Selection JobPane::selection() const {
    const QWidget* focus = window()->focusWidget();
    if (const Selection link = chain_->selection(); chain_->isAncestorOf(focus) && !link.jobs.isEmpty()) {
        return link;
    }
    const Run* run = focus == history_ ? feed_.model().find(history_->currentKey()) : nullptr;
    return {job_.isEmpty() ? QStringList() : QStringList{job_},
            run != nullptr ? std::optional(*run) : std::nullopt};
}

void JobPane::openNewestRun() {
    const client::JobStatus* job = session_.jobs().find(job_);
    if (job != nullptr && (job->last || !job->running.empty())) {
        Q_EMIT runChosen(Run(job->running.empty() ? *job->last : job->running.back()));
    }
}

void JobPane::showEvent(QShowEvent* event) {
    followRuns();
    Page::showEvent(event);
}

void JobPane::hideEvent(QHideEvent* /*event*/) {
    feed_.suspend();
}

void JobPane::followRuns() {
    feed_.follow({.jobs = {job_}, .limit = historyLength});
}

void JobPane::refresh() {
    const client::JobStatus* job = session_.jobs().find(job_);
    if (job == nullptr) {
        return;
    }
    title_->setText(oneLine(job->name));
    title_->setToolTip(plainTip(job->name));
    showDefinition(*job);
    if (firings_->isVisible()) {
        showFirings(*job);
    }
    if (tabs_->isTabVisible(ChainTab) != isInChain(*job)) {
        tabs_->setTabVisible(ChainTab, isInChain(*job));
    }
    chart_->update();
    showTrend();
}

void JobPane::showRuns() {
    std::vector<Run> runs;
    for (const Run* run : feed_.model().inOrder()) {
        if (run->outcome != Outcome::Queued) {
            runs.push_back(*run);
        }
    }
    chart_->setRuns(std::move(runs));
    isTrendStale_ = true;
    history_->setEmptyState({Glyph::None, feed_.isLoading() ? "Loading…" : "No runs yet", feed_.problem()});
}

void JobPane::showTrend() {
    if (!isTrendStale_ || !trend_->isVisible() || !session_.isConnected() ||
        BootClock::now() < nextTrendReading_) {
        return;
    }
    isTrendStale_ = false;
    nextTrendReading_ = BootClock::now() + 3s;
    session_.ask(
        answers_.get(),
        [job = job_](client::Console& console) { return console.stats({job}, client::DayStats::daysKept); },
        [this](std::vector<client::DayStats> days) { trend_->setDays(std::move(days)); },
        [this](const QString&) { isTrendStale_ = true; });
}

void JobPane::showFirings(const client::JobStatus& job) {
    const Instant now = session_.clock().now();
    const Schedule& schedule = job.definition->schedule;
    Facts::List facts;
    for (auto firing = schedule.next(now); firing && facts.size() < 5; firing = schedule.next(*firing)) {
        const bool paused = job.pause && (!job.pause->until || *firing < *job.pause->until);
        facts.append({paused ? "paused" : relativeText(*firing, now), fullTimeText(*firing)});
    }
    const QString otherwise = schedule.fixedDelay() ? "Each" : "None";
    firings_->setFacts(facts.isEmpty() ? Facts::List{{otherwise, scheduleText(job)}} : facts);
}

void JobPane::showDefinition(const client::JobStatus& job) {
    if (std::exchange(shownDigest_, job.digest) == job.digest) {
        return;
    }
    const QJsonObject keys = QJsonDocument::fromJson(job.definition->publicJson).object();
    const QString description = keys["description"].toString();
    subtitle_->setText(description.isEmpty() ? scheduleText(job) : oneLine(description, 200));
    const QString toml = jobToToml(job.name, keys);
    const QString text = toml.left(longestDefinition) + (toml.size() > longestDefinition ? "…\n" : "") +
                         "\n# Digest " + oneLine(job.digest) +
                         "\n# env, stdin, headers, bodies and URLs\n# stay on the nodes, and are not shown.";
    definition_->setPlainText(text);
    session_.ask(
        answers_.get(), [name = job.name](client::Console& console) { return console.definitions(name); },
        [this, text, digest = job.digest](const std::vector<client::Definition>& definitions) {
            if (digest == shownDigest_) {
                definition_->setPlainText(text + changeLogOf(definitions));
            }
        },
        [](const QString&) {});
}

void JobPane::askWhyThen() {
    session_.ask(
        answers_.get(),
        [name = job_, at = instantIn(*then_)](client::Console& console) { return console.why(name, at); },
        [this](const QString& sentence) {
            whyThen_->say({Glyph::Clock, Tone::Muted}, forWindow(sentence, session_.clock().now()));
        },
        [this](const QString& problem) {
            whyThen_->say({Glyph::Alert, Tone::Bad}, client::sentence(problem));
        });
}

} // namespace solocron::ui
