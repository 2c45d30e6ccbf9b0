#include "ui/pages/panes/run_pane.h"

#include "job/cost_text.h"
#include "ui/models/text/words.h"
#include "ui/pages/panes/pace_view.h"
#include "ui/theme/glyphs.h"
#include "ui/widgets/basic/facts.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/output/output_view.h"

namespace solocron::ui {
namespace {

QString outcomeSentence(const Run& run, Instant now) {
    const auto length = lengthOf(run, now);
    QString text = outcomeText(run);
    if (length) {
        text += run.finishedAt ? " after " + lengthText(*length) : " for " + tickingText(*length);
        text += " on " + run.node;
    }
    const QString reason = run.reason.isEmpty() ? reasonText(run) : run.reason;
    return reason.isEmpty() ? text : text + ": " + reason;
}

QString usedText(const RunCost& cost) {
    return dotted({cost.cpuTime ? lengthText(*cost.cpuTime) + " of CPU" : QString(),
                   cost.peakMemory ? formatSize(*cost.peakMemory) + " of memory at most" : QString()});
}

QString parametersText(const Run& run) {
    QStringList pairs;
    for (const auto& [name, value] : run.params.asKeyValueRange()) {
        pairs += name + " = " + value;
    }
    return dotted(pairs);
}

Facts::List factsOf(const Run& run) {
    const bool late = run.startedAt && run.cause == Cause::Schedule && run.attempt == 1;
    const QString lateness = late ? lengthText(*run.startedAt - run.scheduledAt) + " late" : QString();
    const QString until = run.lastScheduledAt ? fullTimeText(*run.lastScheduledAt) : QString();
    return {
        {"Scheduled", fullTimeText(run.scheduledAt)},
        {"Last of them", run.count > 1 ? until : QString()},
        {"May start", run.outcome == Outcome::Queued && run.readyAt ? fullTimeText(*run.readyAt) : QString()},
        {"Started", run.startedAt ? dotted({fullTimeText(*run.startedAt), lateness}) : QString()},
        {"Run", dotted({run.id, circumstanceText(run),
                        run.exitCode ? QString("exit status %1").arg(*run.exitCode) : QString()})},
        {"Parameters", parametersText(run)},
        {"Key", run.key},
        {"Progress", run.progress && run.finishedAt ? formatProgress(*run.progress) : QString()},
        {"Used", usedText(run.cost)},
        {"Fencing token", run.fencingToken ? QString::number(*run.fencingToken) : QString()}};
}

} // namespace

RunPane::RunPane(Session& session, const Actions& actions)
    : Page(session), title_(named(titleLabel({}), "runTitle")), outcome_(named(new Notice, "runOutcome")),
      again_(actionButton(actions.rerun)), pace_(new PaceView(session)), facts_(new Facts),
      output_(new OutputView) {
    auto* showJob = new QAction(iconOf(Glyph::List), "Show job", this);
    connect(showJob, &QAction::triggered, this, [this] { Q_EMIT jobChosen(QString(run_->job)); });
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 8, 14, 12);
    column->setSpacing(9);
    column->addLayout(rowOf({title_, nullptr, again_, named(actionButton(showJob), "showJob")}));
    column->addWidget(outcome_);
    column->addWidget(pace_);
    column->addWidget(facts_);
    column->addWidget(output_, 1);

    poller_.setInterval(400ms);
    connect(&poller_, &QTimer::timeout, this, &RunPane::poll);
    connect(&session, &Session::targetChanged, this, [this] { setRun({}); });
    connect(&session, &Session::updateArrived, this, [this](const client::Update& update) {
        for (const Run& run : update.runs) {
            if (run_ && run.id == run_->id) {
                setRun(run);
            }
        }
    });
}

void RunPane::setRun(const std::optional<Run>& run) {
    const bool same = run && run_ && run->id == run_->id;
    if (same && client::isFinal(run_->outcome) && !client::isFinal(run->outcome)) {
        return;
    }
    run_ = run;
    pace_->setRun(run);
    again_->setVisible(run && client::isFinal(run->outcome) && run->outcome != Outcome::Succeeded);
    if (!same) {
        outcome_->clear();
        facts_->setFacts({});
        answers_ = std::make_unique<QObject>();
        reading_ = complete_ = false;
        output_->reset("Loading…");
        setHidden(!run);
        poll();
    }
    refreshIfVisible();
    Q_EMIT selectionEdited();
}

void RunPane::refresh() {
    if (!run_) {
        return;
    }
    title_->setText(oneLine(run_->job));
    outcome_->restate(lookOf(run_->outcome), outcomeSentence(*run_, session_.clock().now()));
    facts_->setFacts(factsOf(*run_));
    if (!complete_ && !poller_.isActive()) {
        poller_.start();
    }
}

/// The record is read again too, in case its end was not announced.
void RunPane::poll() {
    if (!run_ || complete_ || !isVisible() || !session_.isConnected()) {
        return poller_.stop();
    }
    if (std::exchange(reading_, true)) {
        return;
    }
    if (client::isFinal(run_->outcome)) {
        return readOutput();
    }
    session_.ask(
        answers_.get(), [run = *run_](client::Console& console) { return console.run(run.job, run.id); },
        [this](const Run& run) {
            setRun(run);
            readOutput();
        },
        [this](const QString&) { readOutput(); });
}

void RunPane::readOutput() {
    session_.ask(
        answers_.get(), [run = *run_](client::Console& console) { return console.output(run); },
        [this, ended = client::isFinal(run_->outcome)](const client::Output& output) {
            showOutput(output, ended && !output.isArriving);
        },
        [this](const QString& problem) {
            reading_ = false;
            output_->setPlaceholder(oneLine(problem));
        });
}

void RunPane::showOutput(const client::Output& output, bool complete) {
    reading_ = false;
    complete_ = complete;
    const QString gap =
        output.dropped > 0 ? "\n[" + countText(output.dropped, "byte") + " left out]\n" : QString();
    const QString lost = output.missing > 0 && complete
                             ? "\n[" + countText(output.missing, "byte") + " left out]\n"
                             : QString();
    output_->setOutput(output.head + gap.toUtf8() + output.tail + lost.toUtf8());
    output_->setPlaceholder(!run_->startedAt ? "Nothing has run, so there is no output."
                            : complete       ? "It printed nothing, or its output is no longer kept."
                                             : "Nothing printed yet.");
}

} // namespace solocron::ui
