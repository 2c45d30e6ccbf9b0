#include "ui/window/health_strip.h"

#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/buttons.h"
#include "ui/widgets/basic/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QTextDocument>

#include <span>

namespace solocron::ui {
namespace {

struct ChipText {
    const char* name;
    const char* label;
    Look look;
    const char* meaning;
};

constexpr std::array<ChipText, allConcerns.size()> chipTexts{{
    {"stuck", "stuck", {Glyph::Stop, Tone::Bad}, "Jobs whose firings are passed over until someone acts"},
    {"failing", "failing", {Glyph::Cross, Tone::Bad}, "Jobs whose last run failed, timed out or was lost"},
    {"blocked", "blocked", {Glyph::Lock, Tone::Bad}, "Jobs that run after one that is in trouble"},
    {"overdue", "overdue", {Glyph::Clock, Tone::Bad}, "Jobs past their overdue_after or deadline"},
    {"slow",
     "slow",
     {Glyph::Hourglass, Tone::Warning},
     "Jobs with a run that takes much longer than it should"},
    {"unserved", "unserved", {Glyph::Alert, Tone::Bad}, "Jobs that no live node can take"},
    {"running", "running", {Glyph::Dot, Tone::Busy}, "Jobs that are running now"},
    {"paused", "paused", {Glyph::Pause, Tone::Warning}, "Jobs that are paused"},
    {"silent", "silent nodes", {Glyph::Server, Tone::Bad}, "Nodes whose heartbeat has stopped"},
}};

QString undeliveredAlertsTip(const std::vector<client::StatusItem>& alerts) {
    constexpr size_t mostShown = 5;
    QStringList lines;
    for (const client::StatusItem& alert : std::span(alerts).first(std::min(alerts.size(), mostShown))) {
        lines += (alert.name.isEmpty() ? "The cluster" : alert.name) + ": " + oneLine(alert.reason, 400);
    }
    return lines.isEmpty() ? QString() : Qt::convertFromPlainText(lines.join("\n\n"), Qt::WhiteSpaceNormal);
}

} // namespace

HealthStrip::HealthStrip(Session& session)
    : session_(session), verdict_(named(titleLabel({}, 1.2), "verdict")), totals_(mutedLabel()),
      age_(named(mutedLabel(), "age")) {
    auto* words = new QGridLayout;
    words->setSpacing(1);
    words->addWidget(verdict_, 0, 0, 1, 2);
    words->addWidget(totals_, 1, 0);
    words->addWidget(age_, 1, 1);
    words->setColumnStretch(1, 1);
    age_->setMinimumWidth(40);
    verdict_->setCursor(Qt::PointingHandCursor);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(50, 8, 10, 9);
    row->addLayout(words, 1);
    for (const Concern concern : allConcerns) {
        row->addWidget(addChip(concern));
    }
    connect(&session, &Session::changed, this, &HealthStrip::refresh);
    connect(&session, &Session::ticked, this, &HealthStrip::refresh);
    connect(&session.jobs(), &TableModel::updated, this, &HealthStrip::refreshChips);
    connect(&session, &Session::targetChanged, this, [this] {
        setFilter(Concern::Failing, false);
        setFilter(Concern::Silent, false);
    });
}

CountChip* HealthStrip::addChip(Concern concern) {
    const ChipText& text = chipTexts[size_t(concern)];
    auto* chip = named(new CountChip(text.look, text.label), text.name);
    chip->setToolTip(QString(text.meaning) + ". Click to see only these.");
    connect(chip, &CountChip::clicked, this, [this, concern](bool on) {
        setFilter(concern, on);
        Q_EMIT filtered(concern);
    });
    return chips_[size_t(concern)] = chip;
}

void HealthStrip::setFilter(Concern concern, bool on) {
    if (concern == Concern::Silent) {
        session_.nodes().showOnlySilent(on);
    } else {
        session_.jobs().setFilter(on ? std::optional(concern) : std::nullopt);
    }
}

Verdict HealthStrip::verdict() const {
    if (session_.link().state == client::LinkStatus::State::Disconnected) {
        return {{Glyph::Plug, Tone::Bad}, "Not connected to Redis"};
    }
    if (!session_.isLoaded()) {
        return {{Glyph::Clock, Tone::Muted}, session_.isConnected() ? "Loading…" : "Connecting…"};
    }
    if (!session_.link().hasData) {
        return {{Glyph::Ring, Tone::Muted}, "No Solocron data in this namespace"};
    }
    if (session_.namespacePause()) {
        return {{Glyph::PauseAll, Tone::Warning}, "Everything is paused"};
    }
    return verdictOn(session_.health());
}

void HealthStrip::refresh() {
    const auto [look, text] = verdict();
    const HealthTally& health = session_.health();
    const Duration age = session_.clock().age();
    verdict_->setText(text);
    verdict_->setToolTip(undeliveredAlertsTip(session_.undeliveredAlerts()));
    totals_->setText(session_.hasRead() ? dotted({countText(health.jobs, "job"),
                                                  countText(health.liveNodes, "node") + " · "})
                                        : "");
    age_->setText(!session_.hasRead() ? "Nothing has been read yet"
                  : age < 2s          ? "read just now"
                                      : "read " + tickingText(age) + " ago");
    if (std::exchange(look_, look) != look) {
        update();
    }
    refreshChips();
}

void HealthStrip::refreshChips() {
    for (const Concern concern : allConcerns) {
        CountChip* chip = chips_[size_t(concern)];
        const int count = session_.health().count(concern);
        chip->setCount(count);
        chip->setChecked(concern == Concern::Silent ? session_.nodes().showsOnlySilent()
                                                    : session_.jobs().filter() == concern);
        const bool isShownAtZero = concern == Concern::Running && session_.hasRead();
        chip->setHidden(!isShownAtZero && count == 0 && !chip->isChecked());
    }
    fitChips();
}

/// The verdict matters most, so chips give up their words for it, the least urgent first.
void HealthStrip::fitChips() {
    const QMargins margins = layout()->contentsMargins();
    int room = width() - margins.left() - margins.right() -
               verdict_->fontMetrics().horizontalAdvance(verdict_->text());
    for (const CountChip* chip : chips_) {
        room -= chip->isHidden() ? 0 : chip->widthFor(false) + layout()->spacing();
    }
    for (auto chip = chips_.rbegin(); chip != chips_.rend(); ++chip) {
        const bool isBrief = room < 0 && !(*chip)->isHidden();
        (*chip)->setBrief(isBrief);
        room += isBrief ? (*chip)->widthFor(false) - (*chip)->widthFor(true) : 0;
    }
}

void HealthStrip::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && event->pos().x() <= verdict_->geometry().right()) {
        Q_EMIT verdictClicked();
    }
}

void HealthStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours().surface);
    painter.fillRect(0, height() - 1, width(), 1, colours().line);
    paintGlyph(painter, look_.glyph, {12, height() / 2.0 - 14, 27, 27}, colourOf(look_.tone));
}

} // namespace solocron::ui
