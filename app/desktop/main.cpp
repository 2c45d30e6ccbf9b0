#include "app/desktop/demo.h"
#include "app/desktop/options.h"
#include "base/text.h"
#include "ui/theme/theme.h"
#include "ui/window/windows.h"

#include <QApplication>
#include <QSocketNotifier>

#include <csignal>
#include <cstdio>
#include <sys/eventfd.h>

namespace solocron::desktop {
namespace {

int signalled = -1;

/// Ends the event loop in the ordinary way, so that the demo and the runner are cleared away.
void exitOnSignals() {
    signalled = eventfd(0, EFD_CLOEXEC);
    auto* notifier = new QSocketNotifier(signalled, QSocketNotifier::Read, QCoreApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, notifier, [notifier] {
        notifier->setEnabled(false);
        QCoreApplication::exit();
    });
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(number, [](int) { eventfd_write(signalled, 1); });
    }
    // A handler, because ignoring it would pass to the nodes. The write that fails is what reports it.
    std::signal(SIGPIPE, [](int) {});
}

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

int showWindow(const Options& options) {
    QApplication::setApplicationDisplayName("Solocron");
    QApplication::setDesktopFileName("solocron");
    ui::applyChosenScheme();
    ui::SystemKeychain keychain;
    std::optional<ui::Target> demo = options.demo ? std::optional(startDemo()) : std::nullopt;
    ui::Windows windows({.keychain = &keychain,
                         .startDemo = startDemo,
                         .readOnly = options.readOnly,
                         .jobPaths = options.jobPaths});
    ui::MainWindow& window = windows.add();
    const client::Settings& redis = options.connection.redis;
    if (demo) {
        window.launcher().open(*std::exchange(demo, {}));
    } else if (!options.saved.isEmpty()) {
        for (const ui::SavedConnection& saved : options.saved) {
            (&saved == &options.saved.first() ? window : windows.add()).launcher().openSaved(saved);
        }
    } else if (redis.url.isEmpty()) {
        window.launcher().reopen();
    } else {
        window.launcher().open(
            {.name = redis.displayUrl().section("://", -1), .connection = options.connection});
    }
    return QApplication::exec();
}

int run(const Options& given, char** argv) {
    // Qt would take options of its own out of the command line.
    int programOnly = 1;
    const std::unique_ptr<QCoreApplication> application =
        hasDisplay() ? std::make_unique<QApplication>(programOnly, argv)
                     : std::make_unique<QCoreApplication>(programOnly, argv);
    QCoreApplication::setOrganizationName("solocron");
    QCoreApplication::setApplicationName("desktop");
    const Options options = completed(given);
    if (!hasDisplay() && !options.demo) {
        throw Error("there is no display. Set DISPLAY or WAYLAND_DISPLAY, or use the solocron command; "
                    "--demo needs none");
    }
    exitOnSignals();
    return hasDisplay() ? showWindow(options) : printRuns(startDemo());
}

int fail(int status, const Error& error) {
    std::fprintf(stderr, "solocron-desktop: %s\n", qUtf8Printable(printable(error.message())));
    return status;
}

} // namespace
} // namespace solocron::desktop

int main(int argc, char** argv) {
    using namespace solocron;
    try {
        const auto options = desktop::parseOptions(argc, argv);
        return options ? desktop::run(*options, argv) : 0;
    } catch (const InputError& error) {
        return desktop::fail(2, error);
    } catch (const Error& error) {
        return desktop::fail(1, error);
    }
}
