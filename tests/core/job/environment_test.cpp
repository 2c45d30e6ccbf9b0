#include "core/job/helpers.h"
#include "core/schedule/refusal.h"
#include "job/files/env_file.h"
#include "job/placeholders.h"
#include "support/main/suite.h"

namespace solocron::test {

class EnvironmentTest : public QObject {
    Q_OBJECT

    static TextMap read(const QByteArray& bytes) {
        const QTemporaryDir folder;
        return readEnvFile(saveIn(folder, "a.env", bytes));
    }

private Q_SLOTS:
    void anEnvFileAsPeopleWriteIt() {
        const QByteArray text = "# note\n\nA=1\n\texport B = two words  # note\nC='$x \\n' # note\n"
                                "D=\"a\\\"b\\n\\d\nc\"\nE=\nF=a#b=c\nA=备份";
        const TextMap expected{{"A", "备份"},         {"B", "two words"}, {"C", "$x \\n"},
                               {"D", "a\"b\n\\d\nc"}, {"E", ""},          {"F", "a#b=c"}};
        QCOMPARE(read(text), expected);
        QCOMPARE(read("\xEF\xBB\xBF" + QByteArray(text).replace("\n", "\r\n") + "\r\n"), expected);
    }

    void aBadLineIsNamedButNotShown() {
        for (const QByteArray line : {"secret", "A='secret", "A=\"secret\"x", "=secret"}) {
            const QString message = refusalOf([&] { read("B=1\n" + line); });
            QVERIFY2(message.contains("a.env:2: expected NAME=value") && !message.contains("secret"),
                     qPrintable(message));
        }
        REFUSED(read(QByteArray("A\0=\0", 4)), "UTF-16");
        REFUSED(read(QByteArray(2 << 20, '#')), "limit of 1MiB");
        REFUSED(readEnvFile("/nonexistent/a.env"), "a.env: cannot read the file");
        REFUSED(readEnvFile("/"), "regular file");
    }

    void placeholdersAreFilledOnce() {
        QProcessEnvironment environment;
        environment.insert("A", "${B}");
        environment.insert("EMPTY", "");
        QCOMPARE(fillPlaceholders("x${A}${EMPTY} $A $${C} ${1}", environment), "x${B} $A ${C} ${1}");
        try {
            fillPlaceholders("${TOKEN}", environment);
            QFAIL("an unset name was accepted");
        } catch (const Error& error) {
            QVERIFY(error.message().contains("TOKEN is not set"));
        }
    }
};

SOLOCRON_TEST(EnvironmentTest)

} // namespace solocron::test

#include "environment_test.moc"
