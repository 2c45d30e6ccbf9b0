#include "ui/pages/panes/pace_view.h"

#include "job/cost_text.h"
#include "job/slowness.h"
#include "ui/models/text/words.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/live_text.h"
#include "ui/widgets/basic/parts.h"

namespace solocron::ui {

PaceView::PaceView(Session& session)
    : Page(session), progress_(named(wrappedLabel(), "progress")),
      outlook_(named(wrappedLabel(), "outlook")) {
    QVBoxLayout* column = tightColumn(this);
    column->setContentsMargins(0, 10, 0, 0);
    column->addWidget(progress_);
    column->addWidget(outlook_);
    outlook_->setProperty("muted", true);
    hide();
}

void PaceView::setRun(const std::optional<Run>& run) {
    const bool isRunning = run && run->outcome == Outcome::Running;
    if (isRunning && (!run_ || run_->id != run->id)) {
        answers_ = std::make_unique<QObject>();
        successes_.reset();
        progress_->clear();
        outlook_->clear();
        const client::RunQuery query{
            .jobs = {run->job}, .outcomes = {Outcome::Succeeded}, .limit = successesThatSetPace};
        session_.ask(
            answers_.get(), [query](client::Console& console) { return console.runs(query); },
            [this](std::vector<Run> successes) {
                successes_ = std::move(successes);
                refreshIfVisible();
            },
            [](const QString&) {});
    }
    run_ = isRunning ? run : std::nullopt;
    setVisible(isRunning);
    refreshIfVisible();
}

void PaceView::refresh() {
    if (!run_) {
        return;
    }
    const Instant now = session_.clock().now();
    pace_ = paceOf(*run_, successes_.value_or(std::vector<Run>()), now);
    setLiveText(*progress_, run_->progress
                                ? oneLine(formatProgress(*run_->progress), 120)
                                : "Running for " + tickingText(lengthOf(*run_, now).value_or(0ms)));
    setLiveText(*outlook_, successes_ ? paceText(pace_, now) : "…");
    update();
}

void PaceView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QRectF bar(0, 0, width(), 6);
    paintRounded(painter, bar, colours().line, 3);
    bar.setWidth(bar.width() * pace_.share.value_or(pace_.usual ? 1 : 0));
    paintRounded(painter, bar, colourOf(pace_.isSlower ? Tone::Warning : Tone::Busy), 3);
}

} // namespace solocron::ui
