#include "support/main/paths.h"
#include "ui/theme/theme.h"
#include "ui/window/dashboard.h"
#include "ui/window/desk.h"

#include <QCryptographicHash>
#include <QHeaderView>
#include <QSettings>
#include <QSplitter>

namespace solocron::ui {

using namespace test;

/// The file is in the format of the release cc521b2, and must not be written again by a later program.
class OldSettingsTest : public QObject {
    Q_OBJECT

    static QString watchKey(const QString& url) {
        const QByteArray shown = client::Settings{.url = url}.displayUrl().toUtf8();
        return QCryptographicHash::hash(shown, QCryptographicHash::Sha1).toHex();
    }

    static void install(const QString& url) {
        const QString savedUrl = "unix:///tmp/solocron-fixture/redis.sock";
        QString text = fileText(sourcePath("tests/upgrade/format-1/desktop.conf"));
        text.replace(watchKey(savedUrl), watchKey(url)).replace(savedUrl, url);
        QFile file(QSettings().fileName());
        QVERIFY(QDir().mkpath(QFileInfo(file).path()) && file.open(QIODevice::WriteOnly));
        file.write(text.toUtf8());
    }

    static QString sortOf(const Desk& desk, const char* name) {
        const QHeaderView* header = desk.window.findChild<Table*>(name)->horizontalHeader();
        return header->model()->headerData(header->sortIndicatorSection(), Qt::Horizontal).toString() +
               (header->sortIndicatorOrder() == Qt::AscendingOrder ? " up" : " down");
    }

private Q_SLOTS:
    void theLastReleasesSettingsOpenWholeAndAgain() {
        const RedisServer redis;
        install(redis.url());
        for (int start = 0; start < 2; ++start) {
            Desk desk;
            QCOMPARE(desk.window.dashboard().pageIndex(), start == 0 ? Dashboard::Runs : Dashboard::Jobs);
            QCOMPARE(chosenScheme(), Scheme::Dark);
            QVERIFY(desk.action("utc").isChecked() && !desk.action("notify").isChecked());
            QCOMPARE(sortOf(desk, "jobs"), "Next firing down");
            QCOMPARE(sortOf(desk, "locks"), "Time to live up");
            QCOMPARE(sortOf(desk, "nodeJobs"), "Definition up");
            const SavedConnection saved = savedConnectionNamed("Production, Zürich");
            QVERIFY(saved.readOnly && saved.passwords == SavedConnection::PasswordSource::Ask);
            QVERIFY(saved.colour == "#e5484d" && saved.connection.space == "billing");

            desk.window.launcher().reopen();
            EVENTUALLY(desk.window.session().isLoaded());
            QCOMPARE(desk.window.windowTitle(), "Staging");
            QCOMPARE(desk.window.session().watchPatterns().value(0).glob, "job-lock:*");
            desk.window.resize(1100, 650);
            desk.showPage("Jobs");
            const auto& splitter = shown<QSplitter>(desk.window, "jobsSplitter");
            EVENTUALLY(splitter.sizes().first() * 100 / splitter.width() == 51);
        }
    }
};

SOLOCRON_TEST(OldSettingsTest)

} // namespace solocron::ui

#include "old_settings_test.moc"
