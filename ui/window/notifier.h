#pragma once

#include "ui/session/session.h"

#include <QSystemTrayIcon>

namespace solocron::ui {

/// The tray icon, and a notification when a job begins to fail or becomes overdue. A job that stays
/// broken is not announced again, and those that break together share one notification.
class Notifier : public QObject {
    Q_OBJECT

public:
    Notifier(QObject* parent, Session& session);

    void setEnabled(bool enabled);

Q_SIGNALS:
    void notified(const QString& title, const QString& text);
    /// The icon or a notification was clicked. The job may be empty.
    void activated(const QString& job);

private:
    void take(const client::Update& update);
    void announce();

    Session& session_;
    QSystemTrayIcon tray_;
    QTimer gatherer_;
    QStringList broken_;
    QString announced_;
    bool enabled_ = false;
};

} // namespace solocron::ui
