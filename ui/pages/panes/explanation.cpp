#include "ui/pages/panes/explanation.h"

#include "client/diagnosis/wording.h"
#include "ui/models/summary/health.h"
#include "ui/models/text/words.h"
#include "ui/pages/panes/mend_button.h"
#include "ui/pages/panes/pace_view.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/live_text.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"

namespace solocron::ui {
namespace {

constexpr int lastLineCount = 4;

/// The sentence about a job that is well may tell of any outcome, so it has no colour to contradict it.
Look lookOfExplanation(Health health) {
    return health == Health::Ok ? Look{Glyph::Ring, Tone::Muted} : lookOf(health);
}

} // namespace

Explanation::Explanation(Session& session, const Actions& actions)
    : Page(session), why_(named(new Notice, "why")), mend_(new MendButton(session, actions)),
      openRun_(named(new QPushButton("Open the run"), "openRun")),
      lastLines_(named(wrappedLabel(), "lastLines")), change_(named(wrappedLabel(), "change")),
      pace_(new PaceView(session)) {
    lastLines_->setFont(scaledFont(fixedFont(), 0.92));
    lastLines_->setStyleSheet("QLabel { background: palette(base); border-radius: 5px; padding: 5px; }");
    change_->setProperty("muted", true);
    QVBoxLayout* column = tightColumn(this);
    column->setSpacing(7);
    column->addWidget(why_);
    column->addLayout(rowOf({mend_, openRun_, nullptr}));
    column->addWidget(lastLines_);
    column->addWidget(change_);
    column->addWidget(pace_);

    connect(openRun_, &QPushButton::clicked, this, [this] { Q_EMIT runChosen(Run(*clues_->run)); });
    connect(&session, &Session::targetChanged, this, [this] { setJob({}); });
    connect(&session, &Session::stale, this, [this] { cluesBasis_.clear(); });
    connect(&session, &Session::updateArrived, this, [this](const client::Update& update) {
        if (isVisible() &&
            std::ranges::find(update.jobs, job_, &client::JobStatus::name) != update.jobs.end()) {
            changedAt_ = BootClock::now();
        }
        for (const Run& run : update.runs) {
            endings_ += int(run.finishedAt && run.job == culprit_);
        }
    });
}

void Explanation::setJob(const QString& job) {
    job_ = job;
    answers_ = std::make_unique<QObject>();
    whyQuestion_ = cluesQuestion_ = progressQuestion_ = {};
    clues_.reset();
    cluesBasis_.clear();
    pacedRun_.clear();
    pace_->setRun({});
    lastLines_->clear();
    change_->clear();
    why_->say({Glyph::Clock, Tone::Muted}, "…");
    why_->setMinimumHeight(0);
    refreshIfVisible();
}

void Explanation::refresh() {
    const client::JobStatus* job = session_.jobs().find(job_);
    if (job == nullptr) {
        mend_->offer({});
        return why_->restate({Glyph::Slash, Tone::Muted}, "This job no longer exists.");
    }
    explain(*job);
    followClues(*job);
    showClues(*job);
    followProgress(*job);
    // It only grows, so that what is below does not bob about under the pointer.
    why_->setMinimumHeight(std::max(why_->minimumHeight(), why_->heightForWidth(width())));
}

bool Explanation::isDue(Question& question) {
    const auto age = BootClock::now() - question.askedAt;
    if (question.isOpen || !session_.isConnected() || age < (changedAt_ > question.askedAt ? 200ms : 900ms)) {
        return false;
    }
    question = {true, BootClock::now()};
    return true;
}

/// Colour and words always come from one reading. A troubled job's own reason is enough, unless it refers to
/// the fuller account.
void Explanation::explain(const client::JobStatus& job) {
    const Instant now = session_.clock().now();
    if (needsAttention(job.health) && !job.healthReason.contains("`solocron why " + job.name + '`')) {
        whyQuestion_ = {};
        const QString reason =
            QString("it is %1: %2").arg(nameOf(job.health), forWindow(job.healthReason, now));
        const QString overdue =
            job.overdue ? " It is overdue too: " + forWindow(job.overdueReason, now) + '.' : QString();
        return why_->restate(lookOf(job.health), client::sentence(reason) + overdue);
    }
    if (!isDue(whyQuestion_)) {
        return;
    }
    const auto show = [this, askedAt = whyQuestion_.askedAt](Look look, const QString& sentence) {
        if (whyQuestion_.askedAt == askedAt) {
            whyQuestion_.isOpen = false;
            why_->restate(look, forWindow(sentence, session_.clock().now()));
        }
    };
    session_.ask(
        answers_.get(), [name = job_](client::Console& console) { return readAccount(&console, name); },
        [show](const Account& account) { show(lookOfExplanation(account.health), account.sentence); },
        [show](const QString& problem) { show({Glyph::Alert, Tone::Bad}, client::sentence(problem)); });
}

/// A slow run may print more, and a failed one's output may come after its record, so those are read again.
void Explanation::followClues(const client::JobStatus& job) {
    if (!isTroubled(job)) {
        clues_.reset();
        return cluesBasis_.clear();
    }
    const client::JobStatus& culprit = culpritOf(job, session_);
    culprit_ = culprit.name;
    const std::optional<Run> slowRun = slowRunOf(job, session_);
    const QString basis =
        dotted({culprit.name, culprit.digest, culprit.healthReason, QString::number(endings_)});
    const bool mayPrintMore =
        clues_ && clues_->run &&
        session_.clock().now() - clues_->run->finishedAt.value_or(session_.clock().now()) < 3s;
    if ((basis == cluesBasis_ && !mayPrintMore) || !isDue(cluesQuestion_)) {
        return;
    }
    const auto read = [name = culprit.name, slowRun, isFailing = culprit.failing](client::Console& console) {
        return readClues(&console, name, slowRun, isFailing);
    };
    const auto take = [this, basis](Clues clues) {
        cluesQuestion_.isOpen = false;
        cluesBasis_ = basis;
        clues_ = std::move(clues);
        refreshIfVisible();
    };
    session_.ask(answers_.get(), read, take, [this](const QString&) { cluesQuestion_.isOpen = false; });
}

void Explanation::showClues(const client::JobStatus& job) {
    const client::JobStatus& culprit = culpritOf(job, session_);
    const Clues* clues = clues_ && clues_->definition.job == culprit.name ? &*clues_ : nullptr;
    const std::optional<Run> run = clues != nullptr ? clues->run : std::nullopt;
    // Which run of a failing job is left to mend is one of the clues.
    const bool awaitsClues = culprit.health == Health::Failing && clues == nullptr;
    mend_->offer(awaitsClues ? std::nullopt
                             : mendFor(job, run && run->finishedAt ? run : std::nullopt, session_));
    openRun_->setVisible(run.has_value());
    const QString lines = run ? lastLinesOf(clues->outputEnd, lastLineCount) : QString();
    setLiveText(*lastLines_, lines);
    lastLines_->setVisible(!lines.isEmpty());
    const QString change = clues != nullptr
                               ? changeText(clues->definition, culprit.succeededAt, session_.clock().now())
                               : QString();
    setLiveText(*change_, &culprit == &job || change.isEmpty()
                              ? change
                              : QString(change).replace(0, 3, oneLine(culprit.name) + "'s"));
    change_->setVisible(!change.isEmpty());
}

/// Progress is not announced, so the record of the oldest run is read again.
void Explanation::followProgress(const client::JobStatus& job) {
    const std::optional<Run> run = job.running.empty() ? std::nullopt : std::optional(job.running.front());
    if (const QString id = run ? run->id : QString(); std::exchange(pacedRun_, id) != id) {
        pace_->setRun(run);
    }
    if (!run || !isDue(progressQuestion_)) {
        return;
    }
    session_.ask(
        answers_.get(), [run = *run](client::Console& console) { return console.run(run.job, run.id); },
        [this](const Run& fresh) {
            progressQuestion_.isOpen = false;
            if (fresh.id == pacedRun_) {
                pace_->setRun(fresh);
            }
        },
        [this](const QString&) { progressQuestion_.isOpen = false; });
}

} // namespace solocron::ui
