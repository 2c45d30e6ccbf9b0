#include "support/main/suite.h"

#include <QFileInfo>
#include <QMap>
#include <QTemporaryDir>

namespace solocron::test {
namespace {

QMap<QString, SuiteFactory>& suites() {
    static QMap<QString, SuiteFactory> all;
    return all;
}

/// No test may reach a Redis that the person running it has configured. An empty config file hides the one in
/// /etc.
void hideOwnSettings() {
    static const QTemporaryDir home;
    QDir(home.path()).mkdir("solocron");
    QFile(home.filePath("solocron/config.toml")).open(QIODevice::WriteOnly);
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    qunsetenv("SOLOCRON_REDIS_URL");
    qunsetenv("SOLOCRON_NAMESPACE");
}

ApplicationFactory applicationFactory = [](int& argc, char** argv) {
    return std::make_unique<QCoreApplication>(argc, argv);
};

} // namespace

bool addSuite(const char* file, SuiteFactory factory) noexcept {
    suites().insert(QFileInfo(file).fileName().remove("_test.cpp"), factory);
    return true;
}

bool useApplication(ApplicationFactory factory) noexcept {
    applicationFactory = factory;
    return true;
}

} // namespace solocron::test

int main(int argc, char** argv) {
    using namespace solocron::test;
    hideOwnSettings();
    const auto application = applicationFactory(argc, argv);
    QStringList arguments = QCoreApplication::arguments();
    const SuiteFactory factory = suites().value(arguments.value(1));
    if (factory == nullptr) {
        qCritical().noquote() << "Name a suite:" << suites().keys().join(", ");
        return 2;
    }
    arguments.removeAt(1);
    return QTest::qExec(factory().get(), arguments);
}
