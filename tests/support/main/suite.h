#pragma once

#include "base/task.h"

#include <QTest>

#include <memory>

namespace solocron::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();
using ApplicationFactory = std::unique_ptr<QCoreApplication> (*)(int& argc, char** argv);

bool addSuite(const char* file, SuiteFactory factory) noexcept;

/// Replaces the QCoreApplication that a test program runs under. Call it from a static initialiser.
bool useApplication(ApplicationFactory factory) noexcept;

/// How long a test waits for an event before it fails. Generous, since it costs nothing on success.
inline constexpr int patienceMs = 30'000;

} // namespace solocron::test

/// Registers the file's Qt Test class under the file's name, less "_test.cpp".
#define SOLOCRON_TEST(Class)                                                                                 \
    [[maybe_unused]] const bool added##Class = solocron::test::addSuite(                                     \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

/// Runs the event loop until the condition holds.
#define EVENTUALLY(...) QTRY_VERIFY_WITH_TIMEOUT((__VA_ARGS__), solocron::test::patienceMs)
