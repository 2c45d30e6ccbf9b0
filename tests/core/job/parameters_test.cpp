#include "core/job/helpers.h"
#include "job/parameters.h"
#include "job/public_json.h"
#include "support/main/suite.h"

namespace solocron::test {

class ParametersTest : public QObject {
    Q_OBJECT

    /// As "field: message"; empty if the demand is allowed.
    static QString objectionTo(const Job& job, const Demand& demand) {
        try {
            checkedDemand(job, demand);
            return {};
        } catch (const FieldError& error) {
            return error.field() + ": " + error.message();
        }
    }

    static Job exportJob() {
        return commandJobWith("params.customer = { pattern = '[0-9]+|all' }\n"
                              "params.format = { choices = ['csv', 'pdf'], default = 'csv' }\n"
                              "params.note = { default = '' }\nparams.more = { default = '' }");
    }

private Q_SLOTS:
    void aWrongDeclarationIsRefusedAtItsLine_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("complaint");
        QStringList many;
        for (int n = 0; n <= mostParameters; ++n) {
            many += QString("p%1 = {}").arg(n);
        }
        QTest::newRow("name") << "params.'a-b' = {}" << "cannot be a parameter's name";
        QTest::newRow("twins") << "params = { a = {}, A = {} }" << "letter case";
        QTest::newRow("not a table") << "params.a = 'x'" << "must be a table";
        QTest::newRow("unknown key") << "params.a.defualt = 'x'" << "default";
        QTest::newRow("pattern") << "params.a.pattern = 'a)|(b'" << "regular expression";
        QTest::newRow("default") << "params.a = { pattern = '[0-9]+', default = 'x' }"
                                 << "has a default that";
        QTest::newRow("choice") << "params.a = { pattern = '[0-9]+', choices = ['x'] }"
                                << "has a choice that";
        QTest::newRow("no choices") << "params.a.choices = []" << "1 to 1000";
        QTest::newRow("required") << "params.a = {}\nschedule = '@daily'" << "remove schedule";
        QTest::newRow("too many") << QString("params = { " + many.join(", ") + " }") << "at most 32";
    }

    void aWrongDeclarationIsRefusedAtItsLine() {
        QFETCH(QString, keys);
        QFETCH(QString, complaint);
        QString message;
        try {
            commandJobWith(keys);
        } catch (const InputError& error) {
            message = error.message();
        }
        QVERIFY2(message.contains("a.toml:2") && message.contains(complaint), qPrintable(message));
    }

    void aClientChecksValuesAsANodeDoes() {
        for (const Job& job : {exportJob(), jobFromPublicJson("a", exportJob().publicJson)}) {
            const auto objection = [&job](const TextMap& params) {
                return objectionTo(job, {.params = params});
            };
            QCOMPARE(withDefaultValues(job, checkedParameters(job, {{"CUSTOMER", "42"}})),
                     TextMap({{"customer", "42"}, {"format", "csv"}, {"more", ""}, {"note", ""}}));
            QVERIFY(objection({}).startsWith("params.customer: "));
            for (const char* partly : {"42x", "xall", "42\n", ""}) {
                QVERIFY2(objection({{"customer", partly}}).contains("must match"), partly);
            }
            QVERIFY(objection({{"customer", "1"}, {"Customer", "2"}}).contains("twice"));
            QVERIFY(objection({{"customer", "1"}, {"format", "doc"}}).contains("csv or pdf"));
            QVERIFY(objection({{"customer", "1"}, {"other", "1"}}).startsWith("params.other: "));
            QVERIFY(objection({{"customer", "1"}, {"note", QString(QChar::Null)}}).contains("null"));
            const QString longest(longestParameterValue, '1');
            QCOMPARE(objection({{"customer", longest}}), "");
            QVERIFY(objection({{"customer", longest + '1'}}).contains("4096 bytes"));
            QVERIFY(objection({{"customer", longest}, {"note", longest}}).startsWith("params: "));
        }
    }

    void aPatternThatBacktracksIsGivenUp() {
        const Job job = commandJobWith("params.a.pattern = '(a+)+b?|(.|x)*z'");
        QCOMPARE(objectionTo(job, {.params = {{"a", "aaab"}}}), "");
        QVERIFY(objectionTo(job, {.params = {{"a", QString(60, 'a') + '!'}}}).contains("takes too long"));
        const Job ordinary = commandJobWith("params.a.pattern = '([a-z]|[0-9]|-)+'");
        QCOMPARE(objectionTo(ordinary, {.params = {{"a", QString(longestParameterValue, '-')}}}), "");
    }

    void aWrongTimeOrKeyNamesItsField() {
        const Job job = commandJobWith("");
        QVERIFY(objectionTo(job, {.at = wallClock(), .in = 1s}).startsWith("in: "));
        QVERIFY(objectionTo(job, {.in = -1s}).startsWith("in: "));
        QVERIFY(objectionTo(job, {.at = wallClock() + 24h * 4000}).startsWith("at: "));
        QVERIFY(objectionTo(job, {.in = 1h, .force = true}).startsWith("in: "));
        for (const QString& key : {QString(""), QString("a\nb"), QString(longestRunKey + 1, 'k')}) {
            QVERIFY(objectionTo(job, {.key = key}).startsWith("key: "));
        }
    }
};

SOLOCRON_TEST(ParametersTest)

} // namespace solocron::test

#include "parameters_test.moc"
