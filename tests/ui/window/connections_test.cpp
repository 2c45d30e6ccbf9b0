#include "ui/window/dashboard.h"
#include "ui/window/desk.h"
#include "ui/window/windows.h"

#include <QSettings>
#include <QTabBar>

namespace solocron::ui {

using namespace test;

class ConnectionsTest : public QObject {
    Q_OBJECT

    static constexpr auto password = "k@y/#%41+z";

    std::optional<RedisServer> redis_;
    MemoryKeychain keychain_;
    std::optional<Desk> desk_;

    void startProgram() { desk_.emplace(Setup{.keychain = &keychain_}).window.launcher().reopen(); }
    bool isConnected() { return desk_->window.session().isConnected(); }

    static QString settingsText() {
        QSettings settings;
        settings.sync();
        return fileText(settings.fileName());
    }

    void enterUrl(const QString& url) {
        click(desk_->window, "connect");
        typeInto(desk_->dialog(), "url", url);
    }

private Q_SLOTS:
    void init() {
        forgetSettings();
        keychain_.secrets.clear();
        keychain_.problem.clear();
        redis_.emplace(ServerOptions{.password = password});
        startProgram();
    }

    void cleanup() { desk_.reset(); }

    void theTestButtonSaysWhichPartIsWrong() {
        const auto tryWith = [this](const char* field, const QString& text, const QString& answer) {
            typeInto(desk_->dialog(), field, text);
            click(desk_->dialog(), "test");
            desk_->awaitText("notice", answer);
        };
        enterUrl({});
        tryWith("url", "http://host", "must start with redis://");
        tryWith("url", "unix://" + redis_->path("absent.sock"), "absent.sock");
        QVERIFY(!desk_->text("notice").contains("password"));
        typeInto(desk_->dialog(), "url", "unix://" + redis_->socketPath());
        tryWith("password", "wrong", "password");
        tryWith("password", password, "Connected");
        QVERIFY(savedConnections().isEmpty());
    }

    void aPasswordGoesToTheKeychainAndNeverToTheSettings() {
        enterUrl(redis_->url());
        typeInto(desk_->dialog(), "name", "Production");
        desk_->acceptDialog();
        EVENTUALLY(isConnected());
        QVERIFY(settingsText().contains("Production"));
        QVERIFY(!settingsText().contains("41+z") && !settingsText().contains("41%2Bz"));
        QCOMPARE(Passwords::fromJson(keychain_.secrets.values().at(0)).redis, password);

        startProgram();
        EVENTUALLY(isConnected());
        QCOMPARE(desk_->window.session().target().name, "Production");

        desk_->window.launcher().editConnections();
        QTest::keyClick(&shown(desk_->dialog(), "saved"), Qt::Key_Home);
        click(desk_->dialog(), "remove");
        desk_->acceptDialog();
        QVERIFY(savedConnections().isEmpty() && keychain_.secrets.isEmpty());
    }

    void withNoKeychainThePasswordIsAskedForEachTime() {
        keychain_.problem = "There is no keychain.";
        enterUrl(redis_->url());
        desk_->acceptDialog();
        desk_->awaitText("notice", "There is no keychain.");
        desk_->acceptDialog();
        EVENTUALLY(isConnected());
        QVERIFY(!settingsText().contains("41+z") && keychain_.secrets.isEmpty());

        startProgram();
        desk_->awaitText("notice", "Enter the password");
        QCOMPARE(desk_->text("password"), "");
        typeInto(desk_->dialog(), "password", password);
        desk_->acceptDialog();
        EVENTUALLY(isConnected());
    }

    void aWordThatMayBeAPasswordIsNotSaved() {
        enterUrl("unix://secret@" + redis_->socketPath());
        desk_->acceptDialog();
        desk_->awaitText("notice", "its own field");
        QVERIFY(savedConnections().isEmpty());
    }

    void tlsSettingsReachTheServerAndAreSaved() {
        const RedisServer secure({.tls = true});
        const redis::Settings settings = secure.settings();
        enterUrl(settings.url);
        desk_->dialog().findChild<QTabBar*>()->setCurrentIndex(1);
        typeInto(desk_->dialog(), "tlsCa", settings.tlsCa);
        typeInto(desk_->dialog(), "tlsCert", settings.tlsCert);
        typeInto(desk_->dialog(), "tlsKey", settings.tlsKey);
        typeInto(desk_->dialog(), "tlsServerName", settings.tlsServerName);
        desk_->acceptDialog();
        EVENTUALLY(isConnected());
        startProgram();
        EVENTUALLY(isConnected());
    }

    void aWrongPasswordIsNamedInTheBanner() {
        desk_->window.launcher().open({.connection = {{.url = redis_->url(), .password = "mistaken"}}});
        desk_->awaitText("linkBanner", "password");
        QVERIFY(!desk_->text("linkBanner").contains("mistaken"));
        desk_->dialog().reject();
        click(desk_->window, "enterPassword");
        typeInto(desk_->dialog(), "password", password);
        desk_->acceptDialog();
        EVENTUALLY(isConnected());
    }

    void aMistypedPasswordIsAskedForAgainAndMendedInTheKeychain() {
        enterUrl("unix://" + redis_->socketPath());
        typeInto(desk_->dialog(), "password", "mistaken");
        desk_->acceptDialog();
        desk_->awaitText("notice", "wrong user or password");
        EVENTUALLY(desk_->text("password") == "mistaken");
        QTest::keyClicks(desk_->dialog().focusWidget(), password);
        desk_->acceptDialog();
        EVENTUALLY(isConnected());
        QCOMPARE(Passwords::fromJson(keychain_.secrets.values().at(0)).redis, password);
    }

    void eachClusterHasAWindowThatNamesIt() {
        desk_.reset();
        Cluster cluster("[jobs.a]\ncommand = 'true'\n[jobs.b]\ncommand = 'true'");
        cluster.startNode("a");
        saveConnection({.id = "1", .name = "Production", .connection = {{.url = cluster.url()}}});
        saveConnection({.id = "2", .name = "Staging", .connection = {{.url = cluster.url()}, "billing"}});
        Windows windows({.keychain = &keychain_});
        MainWindow& first = windows.add();
        for (const char* name : {"production", "Staging", "Production", "Staging"}) {
            first.launcher().openSaved(savedConnectionNamed(name));
        }
        QCOMPARE(windows.open().size(), 2);
        QCOMPARE(first.windowTitle(), "Production");
        QCOMPARE(windows.open().last()->windowTitle(), "Staging (billing)");

        first.dashboard().showPage(Dashboard::Jobs);
        clickRow(shown<Table>(first, "jobs"), "a");
        clickRow(shown<Table>(first, "jobs"), "b", Qt::ControlModifier);
        for (const char* action : {"trigger", "pause", "pauseAll"}) {
            EVENTUALLY(first.findChild<QAction*>(action)->isEnabled());
            first.findChild<QAction*>(action)->trigger();
            const QWidget& badge = shown(first, "cluster");
            QCOMPARE(badge.accessibleName(), "Production · namespace default");
            badge.window()->close();
        }

        const QPointer second = windows.open().last();
        second->close();
        EVENTUALLY(second.isNull());
        QVERIFY(first.session().isConnected() && !QSettings().contains("last_connection"));
    }
};

SOLOCRON_TEST(ConnectionsTest)

} // namespace solocron::ui

#include "connections_test.moc"
