#include "app/cli/completion.h"
#include "core/embed/helpers.h"
#include "support/main/paths.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>

namespace solocron::test {

/// The man pages are made from --help, and must keep up with its form.
class ManualTest : public QObject {
    Q_OBJECT

    static QString outputOf(const QString& program, const QStringList& arguments) {
        QProcess process;
        process.start(program, arguments);
        process.waitForFinished(patienceMs);
        return process.readAll();
    }

    static QStringList matches(const QString& pattern, const QString& text) {
        QStringList found;
        for (const auto& match :
             QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
            found += match.captured(1);
        }
        return found;
    }

    static QStringList commands() {
        return matches("^  ([a-z][\\w-]*)", outputOf(programPath("solocron"), {"--help"}));
    }

private Q_SLOTS:
    void bothCoverEveryCommandAndOption() {
        QVERIFY(commands().contains("trigger"));
        QCOMPARE(completions({}, "solocron "), commands());
        for (const QString& command : commands()) {
            const QString help = outputOf(programPath("solocron"), {command, "--help"});
            const QStringList options = matches("^ +(?:-\\w,)?(--[\\w-]+)", help);
            const QStringList offered = completions({}, "solocron " + command + " --");
            QCOMPARE(QSet(offered.begin(), offered.end()), QSet(options.begin(), options.end()));
            QString page = outputOf("zcat", {SOLOCRON_MANUAL "/solocron-" + command + ".1.gz"});
            page.replace("\\-", "-").remove("\\fB").remove("\\fR");
            QCOMPARE(matches("^\\.[TH]P\\n(?:-\\w,)?(--[\\w-]+)", page), options);
        }
    }
};

SOLOCRON_TEST(ManualTest)

} // namespace solocron::test

#include "manual_test.moc"
