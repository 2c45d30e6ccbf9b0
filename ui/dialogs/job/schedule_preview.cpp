#include "ui/dialogs/job/schedule_preview.h"

#include "base/text.h"
#include "job/keys/keys.h"
#include "ui/models/text/words.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"

namespace solocron::ui {
namespace {

constexpr int previewedFirings = 5;

/// The other keys may be half typed.
Schedule scheduleAmong(const QString& name, const QJsonObject& keys) {
    QJsonObject timing;
    for (const char* key : {"schedule", "dialect", "zone", "spread", "exclude", "shift"}) {
        timing.insert(key, keys[key]);
    }
    Draft draft = readKeys(timing);
    draft.job.name = name;
    assemble(draft);
    return draft.job.schedule;
}

} // namespace

SchedulePreview::SchedulePreview()
    : words_(named(new Notice, "words")), firings_(named(mutedLabel(), "firings")) {
    QVBoxLayout* column = tightColumn(this);
    column->setSpacing(6);
    column->addWidget(captionLabel("When it runs"));
    column->addWidget(words_);
    column->addWidget(firings_);
}

QStringList SchedulePreview::preview(const QString& name, const QJsonObject& keys, Instant now) {
    firings_->clear();
    if (!keys.contains("schedule")) {
        const QString after = keys["after"].toVariant().toStringList().join(" and ");
        words_->say({Glyph::Play, Tone::Muted}, after.isEmpty() ? "Only when triggered" : "After " + after);
        return {};
    }
    try {
        const Schedule schedule = scheduleAmong(name, keys);
        QStringList lines;
        for (auto firing = schedule.next(now); firing && lines.size() < previewedFirings;
             firing = schedule.next(*firing)) {
            lines.append(fullTimeText(*firing));
        }
        words_->say({Glyph::Clock, Tone::Busy}, schedule.describe());
        const QString otherwise = schedule.fixedDelay() ? "The first run comes at once." : "It never fires.";
        firings_->setText(lines.isEmpty() ? otherwise : lines.join('\n'));
        return schedule.warnings();
    } catch (const InputError& error) {
        words_->say({Glyph::Alert, Tone::Bad}, capitalised(error.message()));
        return {};
    }
}

} // namespace solocron::ui
