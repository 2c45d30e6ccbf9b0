#pragma once

#include "base/error.h"

#include <QTest>

namespace solocron::test {

/// The message of the InputError that `attempt` throws.
QString refusalOf(auto attempt) {
    try {
        attempt();
    } catch (const InputError& error) {
        return error.message();
    }
    return "(accepted)";
}

} // namespace solocron::test

/// Checks that the expression throws an InputError whose message holds `part`.
#define REFUSED(expression, part)                                                                            \
    do {                                                                                                     \
        const QString refusal = solocron::test::refusalOf([&] { (void)(expression); });                      \
        QVERIFY2(refusal != "(accepted)" && refusal.contains(part), qPrintable(refusal));                    \
    } while (false)
