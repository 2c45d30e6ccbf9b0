#include "tests/bench/dashboard/benchmark.h"

#include <QCommandLineParser>
#include <QJsonDocument>
#include <QSettings>

#include <cstdio>

namespace solocron::bench {
namespace {

void runBenchmark(FrameWatcher& application) {
    QCommandLineParser parser;
    parser.setApplicationDescription(
        "Drives the dashboard against its own Redis and nodes, and prints one JSON line.");
    parser.addHelpOption();
    parser.addOption({"jobs", "How many jobs there are.", "N", "10000"});
    parser.addOption({"pictures", "Also save a picture of each page here.", "FOLDER"});
    if (!parser.parse(QApplication::arguments()) || !parser.positionalArguments().isEmpty()) {
        throw InputError(parser.errorText() + " See --help.");
    }
    if (parser.isSet("help")) {
        parser.showHelp();
    }
    const int jobs = parser.value("jobs").toInt();
    if (jobs < 1 || jobs > 100'000) {
        throw InputError("--jobs: expected a whole number from 1 to 100000");
    }
    Load load(jobs);
    QApplication::setOrganizationName("solocron");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, load.folder());
    QSettings().setValue("notify", false);
    const QJsonObject figures = Benchmark(application, load, parser.value("pictures")).run();
    std::puts(QJsonDocument(figures).toJson(QJsonDocument::Compact).constData());
}

} // namespace
} // namespace solocron::bench

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    // The offscreen platform remarks on every change of the window's least size.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
        if (!message.contains("propagateSizeHints")) {
            std::fprintf(stderr, "%s\n", qUtf8Printable(message));
        }
    });
    solocron::bench::FrameWatcher application(argc, argv);
    try {
        solocron::bench::runBenchmark(application);
        return 0;
    } catch (const solocron::Error& error) {
        std::fprintf(stderr, "solocron-bench dashboard: %s\n", error.what());
        return dynamic_cast<const solocron::InputError*>(&error) != nullptr ? 2 : 1;
    }
}
