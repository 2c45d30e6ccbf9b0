#include "ui/window/desk.h"

#include "ui/widgets/basic/notice.h"

#include <QAbstractItemModelTester>
#include <QSettings>
#include <QToolButton>

namespace solocron::test {

[[maybe_unused]] const bool isolated = useApplication(isolatedApplication);

void MemoryKeychain::read(const QString& key, QObject* receiver, Answer answer) {
    QTimer::singleShot(0, receiver, [this, key, answer] { answer(secrets.value(key), problem); });
}

void MemoryKeychain::write(const QString& key, const QByteArray& secret, QObject* receiver, Answer answer) {
    if (problem.isEmpty()) {
        secrets.insert(key, secret);
    }
    read({}, receiver, std::move(answer));
}

Desk::Desk(ui::Setup setup) : window(setup) {
    for (ui::Table* table : window.findChildren<ui::Table*>()) {
        new QAbstractItemModelTester(table->model(), table->model());
    }
    window.show();
}

Desk::Desk(const Cluster& cluster, ui::Setup setup) : Desk(std::move(setup)) {
    open(cluster.url());
}

void Desk::open(const QString& url) {
    window.launcher().open({.name = "Test", .connection = {{.url = url}}});
    waitFor("the window to load",
            [this] { return window.session().isLoaded() && window.session().isConnected(); });
}

void Desk::showPage(const QString& title) {
    click(window, "page" + title);
}

void Desk::selectJob(const QString& job) {
    showPage("Jobs");
    clickRow(table("jobs"), job);
}

void Desk::clickAction(const QString& name) {
    const QList<QObject*> holders = action(name).associatedObjects();
    const auto button = std::ranges::find_if(holders, [](QObject* holder) {
        return qobject_cast<QToolButton*>(holder) != nullptr && static_cast<QWidget*>(holder)->isVisible();
    });
    if (button == holders.end()) {
        throw Error("no button is shown for " + name);
    }
    click(*static_cast<QWidget*>(*button));
}

void Desk::pressShortcut(const QString& name) {
    window.activateWindow();
    waitFor(name + " to be enabled", [&] { return action(name).isEnabled() && window.isActiveWindow(); });
    QTest::keySequence(&window, action(name).shortcut());
}

QDialog& Desk::dialog() const {
    waitFor("a dialog", [] { return QApplication::activeModalWidget() != nullptr; });
    return *static_cast<QDialog*>(QApplication::activeModalWidget());
}

QString Desk::text(const QString& name) const {
    for (const QWidget* widget : window.findChildren<QWidget*>(name)) {
        if (widget->isVisible()) {
            const auto* notice = qobject_cast<const ui::Notice*>(widget);
            return notice != nullptr
                       ? notice->text()
                       : widget
                             ->property(name == "output" || name == "toml" || name == "definition"
                                            ? "plainText"
                                            : "text")
                             .toString();
        }
    }
    return {};
}

void Desk::awaitText(const QString& name, const QString& part) const {
    if (!QTest::qWaitFor([&] { return text(name).contains(part); }, patienceMs)) {
        throw Error(QString("%1 says \"%2\", without \"%3\"").arg(name, text(name), part));
    }
}

void forgetSettings() {
    QSettings().clear();
}

} // namespace solocron::test
