#pragma once

#include "base/time.h"

#include <QJsonObject>
#include <QWidget>

class QLabel;

namespace solocron::ui {

class Notice;

/// When a job with some keys would run: in words, with its next firings, or else what is wrong.
class SchedulePreview : public QWidget {
public:
    SchedulePreview();

    /// Gives the warnings about the schedule.
    QStringList preview(const QString& name, const QJsonObject& keys, Instant now);

private:
    Notice* words_;
    QLabel* firings_;
};

} // namespace solocron::ui
