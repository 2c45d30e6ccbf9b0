#pragma once

#include "support/cluster/cluster.h"
#include "ui/support/driving.h"
#include "ui/window/main_window.h"

#include <QDialog>

namespace solocron::test {

/// Stands in for the desktop's keychain.
class MemoryKeychain : public ui::Keychain {
public:
    void read(const QString& key, QObject* receiver, Answer answer) override;
    void write(const QString& key, const QByteArray& secret, QObject* receiver, Answer answer) override;
    void remove(const QString& key) override { secrets.remove(key); }

    QHash<QString, QByteArray> secrets;
    /// If it is set, every call fails with it.
    QString problem;
};

/// The real window, with a QAbstractItemModelTester on each of its models.
class Desk {
public:
    explicit Desk(ui::Setup setup = {});
    /// Open on the cluster, and loaded.
    explicit Desk(const Cluster& cluster, ui::Setup setup = {});

    void open(const QString& url);
    /// Clicks the page's button in the sidebar.
    void showPage(const QString& title);
    ui::Table& table(const QString& name) { return shown<ui::Table>(window, name); }
    void selectJob(const QString& job);
    ui::Cell jobCell(const QString& job, int column) { return cellOf(table("jobs"), job, column); }

    QAction& action(const QString& name) const { return *window.findChild<QAction*>(name); }
    /// Clicks the action's button, wherever that is on show.
    void clickAction(const QString& name);
    /// Waits until the action is enabled, and presses its shortcut.
    void pressShortcut(const QString& name);
    /// Waits for the dialog that is in front.
    QDialog& dialog() const;
    void acceptDialog() const { click(dialog(), "accept"); }

    /// The text of a label or a notice that is on show; else empty.
    QString text(const QString& name) const;
    /// Waits until text(name) holds this.
    void awaitText(const QString& name, const QString& part) const;

    ui::MainWindow window;
};

/// Forgets the settings and the saved connections of earlier tests.
void forgetSettings();

} // namespace solocron::test
