#include "core/embed/helpers.h"
#include "support/main/paths.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>

namespace solocron::test {

/// The man page and the completion both parse --help, and must keep up with its form.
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

    /// What is offered for the last of the words.
    static QStringList complete(const QStringList& words) {
        const QString script = R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                                  _solocron "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}")";
        const QStringList start{"-c", script, sourcePath("resources/packaging/completion.bash"),
                                programPath("solocron")};
        return outputOf("bash", start + words).simplified().split(' ', Qt::SkipEmptyParts);
    }

private Q_SLOTS:
    void bothCoverEveryCommandAndOption() {
        QFile file(SOLOCRON_MANUAL);
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QString manual = file.readAll().replace("\\-", "-");
        const QString shared = manual.section(".SH \"CONNECTION OPTIONS\"", 1);
        QVERIFY(commands().contains("trigger"));
        QCOMPARE(complete({""}), commands());
        for (const QString& command : commands()) {
            const QString help = outputOf(programPath("solocron"), {command, "--help"});
            const QStringList options = matches("^ +(?:-\\w,)?(--[\\w-]+)", help);
            QCOMPARE(complete({command, "--"}), options);
            const QString section =
                manual.section(".SS \"solocron " + command + '"', 1).section("\n.S", 0, 0);
            QCOMPARE(matches("^\\\\fB(?:-\\w,)?(--[\\w-]+)",
                             section.contains("CONNECTION") ? section + shared : section),
                     options);
        }
    }

    void completionKnowsValuesAndInnerCommands() {
        QCOMPARE(complete({"local", ""}), QStringList{"stop"});
        QCOMPARE(complete({"import-crontab", "--run-on", ""}), (QStringList{"one", "all"}));
        QCOMPARE(complete({"node", "--log-format", "j"}), QStringList{"json"});
        QCOMPARE(complete({"node", "--jobs", ""}), QStringList());
    }
};

SOLOCRON_TEST(ManualTest)

} // namespace solocron::test

#include "manual_test.moc"
