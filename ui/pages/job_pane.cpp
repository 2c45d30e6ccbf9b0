#include "ui/pages/job_pane.h"

#include "job/files/job_writer.h"
#include "ui/models/words.h"
#include "ui/widgets/duration_chart.h"
#include "ui/widgets/facts.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QJsonDocument>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollArea>
#include <QTabWidget>

namespace solocron::ui {
namespace {

constexpr int historyLength = 300;
constexpr int longestDefinition = 16 * 1024;

Look lookOfJob(const client::JobStatus& job) {
    if (job.health == Health::Paused || needsAttention(job.health)) {
        return lookOf(job.health);
    }
    return job.last && job.state == client::JobState::Active ? lookOf(job.last->outcome)
                                                             : Look{Glyph::Ring, Tone::Muted};
}

} // namespace

JobPane::JobPane(Session& session)
    : Page(session), feed_(session), title_(named(titleLabel({}), "jobTitle")), subtitle_(wrappedLabel()),
      why_(named(new Notice, "why")), chart_(new DurationChart(session.clock())),
      tabs_(named(new QTabWidget, "jobTabs", "About the job")),
      history_(newTable(feed_.model(), "history", "History")),
      firings_(named(new Facts, "nextFirings", "Next firings")),
      then_(named(timeField(wallClock()), "then", "A time to explain")),
      whyThen_(named(new Notice, "whyThen")), definition_(named(codeView(), "definition", "Definition")) {
    history_->hideColumn(RunsModel::JobColumn);
    history_->sortByColumn(RunsModel::TimeColumn, Qt::DescendingOrder);
    history_->holdRowsStill();
    definition_->setStyleSheet("QPlainTextEdit { border-radius: 0; border-width: 1px 0 0 0; padding: 6px; }");
    tabs_->addTab(history_, "History");
    tabs_->addTab(createFiringsTab(), "Firings");
    tabs_->addTab(definition_, "Definition");
    QVBoxLayout* column = tightColumn(this);
    column->addLayout(createSummary());
    column->addWidget(tabs_, 1);

    const auto open = [this](const QModelIndex& index) {
        Q_EMIT runChosen(Run(*feed_.model().find(index.data(keyRole).toString())));
    };
    connect(history_, &Table::clicked, this, open);
    connect(history_, &Table::activated, this, open);
    connect(chart_, &DurationChart::runChosen, this, &Page::runChosen);
    connect(tabs_, &QTabWidget::currentChanged, this, &JobPane::refreshIfVisible);
    connect(&feed_.model(), &TableModel::updated, this, &JobPane::showRuns);
    connect(&session, &Session::stale, this, [this] { whyIsStale_ = true; });
    connect(&session, &Session::targetChanged, this, [this] { askingWhy_ = false; });
    connect(&session, &Session::updateArrived, this, [this](const client::Update& update) {
        whyIsStale_ |= std::ranges::find(update.jobs, job_, &client::JobStatus::name) != update.jobs.end();
    });
}

QLayout* JobPane::createSummary() {
    subtitle_->setProperty("muted", true);
    auto* column = new QVBoxLayout;
    column->setContentsMargins(14, 12, 14, 0);
    column->setSpacing(3);
    column->addWidget(title_);
    column->addWidget(subtitle_);
    column->addSpacing(6);
    column->addWidget(why_);
    column->addSpacing(6);
    column->addWidget(chart_);
    return column;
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
    shownDigest_.clear();
    why_->say({Glyph::Clock, Tone::Muted}, "…");
    why_->setMinimumHeight(3 * fontMetrics().lineSpacing() + 16);
    whyThen_->clear();
    whyAskedAt_ = {};
    showInstant(*then_, session_.clock().now());
    feed_.clear();
    setHidden(job.isEmpty());
    if (isVisible()) {
        followRuns();
        refresh();
    }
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
    chart_->update();
    askWhy();
}

void JobPane::showRuns() {
    std::vector<Run> runs;
    for (const Run* run : feed_.model().inOrder()) {
        if (run->outcome != Outcome::Queued) {
            runs.push_back(*run);
        }
    }
    chart_->setRuns(std::move(runs));
    history_->setEmptyState({Glyph::None, feed_.isLoading() ? "Loading…" : "No runs yet", feed_.problem()});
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
    definition_->setPlainText(
        toml.left(longestDefinition) + (toml.size() > longestDefinition ? "…\n" : "") + "\n# Digest " +
        oneLine(job.digest) +
        "\n# env, stdin, headers, bodies and URLs\n# stay on the nodes, and are not shown.");
}

void JobPane::askWhy() {
    const auto age = BootClock::now() - whyAskedAt_;
    if (askingWhy_ || !session_.isConnected() || age < (whyIsStale_ ? 200ms : 900ms)) {
        return;
    }
    askingWhy_ = true;
    whyIsStale_ = false;
    whyAskedAt_ = BootClock::now();
    const auto show = [this, name = job_](const QString& sentence) {
        askingWhy_ = false;
        if (const client::JobStatus* job = session_.jobs().find(name); job != nullptr && name == job_) {
            why_->say(lookOfJob(*job), forWindow(sentence, session_.clock().now()));
            // It only grows, so that the history below does not bob about under the pointer.
            why_->setMinimumHeight(std::max(why_->minimumHeight(), why_->heightForWidth(why_->width())));
        } else {
            refreshIfVisible();
        }
    };
    session_.ask(this, [name = job_](client::Console& console) { return console.why(name); }, show, show);
}

void JobPane::askWhyThen() {
    const auto show = [this, name = job_](const QString& sentence) {
        whyThen_->say({Glyph::Clock, Tone::Busy},
                      name == job_ ? forWindow(sentence, session_.clock().now()) : QString());
    };
    session_.ask(
        this,
        [name = job_, at = instantIn(*then_)](client::Console& console) { return console.why(name, at); },
        show, show);
}

} // namespace solocron::ui
