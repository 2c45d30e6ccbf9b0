// solocron-faults: runs real nodes and Redis through seeded faults. See tests/faults/README.md.

#include "base/error.h"
#include "faults/harness/trial.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>
#include <QDir>
#include <QJsonDocument>
#include <QTemporaryDir>

#include <iostream>

namespace solocron::faults {
namespace {

struct Flags {
    Plan plan;
    int seconds = 0;
    std::vector<std::string> deployments{"single"};
    std::vector<std::string> only;
    std::vector<std::string> except;
    std::vector<std::string> deniable;
    bool isLastRelease = false;
    std::string folderToCheck;
    bool keepsFolder = false;
};

void addOptions(CLI::App& app, Flags& flags) {
    const CLI::Range count(0, 100'000'000);
    app.option_defaults()->always_capture_default();
    app.add_option("--seed", flags.plan.seed, "Decides each lane's faults and their lengths");
    app.add_option("--seconds", flags.seconds, "Cause faults for at least this long")->check(count);
    app.add_option("--faults", flags.plan.faults, "Cause at least this many")->check(count);
    app.add_option("--firings", flags.plan.firings, "Go on for at least this many firings")->check(count);
    app.add_option("--jobs", flags.plan.jobs, "Each fires about once a second")->check(CLI::Range(35, 2000));
    app.add_option("--nodes", flags.plan.nodes, "How many run commands and requests; two more run callbacks")
        ->check(CLI::Range(2, 24));
    app.add_option("--deployment", flags.deployments, "Several run in turn, and share the length and counts")
        ->delimiter(',')
        ->check(CLI::IsMember(
            {"single", "sentinel", "cluster", "min-replicas", "mixed", "no-info", "no-info-sentinel"}));
    app.add_flag("--last-release", flags.isLastRelease,
                 "Hold the last release's nodes alone to today's promises");
    app.add_option("--only", flags.only, "Only these kinds of fault; not with --faults")
        ->delimiter(',')
        ->excludes("--faults");
    app.add_option("--except", flags.except, "Not these kinds of fault")->delimiter(',');
    app.add_option("--deny", flags.deniable, "Deny only these Redis commands")->delimiter(',');
    app.add_flag("--keep", flags.keepsFolder, "Keep the folder even if all is well");
    app.add_option("--check", flags.folderToCheck, "Only check a kept folder again")
        ->check(CLI::ExistingDirectory);
}

Plan shareOf(const Flags& flags, int index) {
    const auto share = [count = int(flags.deployments.size())](int whole) {
        return (whole + count - 1) / count;
    };
    const bool hasEnd = flags.seconds > 0 || flags.plan.faults > 0 || flags.plan.firings > 0;
    Plan plan = flags.plan;
    plan.seed += index;
    plan.deployment = QString::fromStdString(flags.deployments[index]);
    if (plan.deployment == "min-replicas") {
        plan.deployment = "sentinel";
        plan.waitsForReplica = true;
    } else if (plan.deployment.startsWith("no-info")) {
        plan.deployment = plan.deployment.endsWith("sentinel") ? "sentinel" : "single";
        plan.forbidsInfo = true;
    } else if (plan.deployment == "mixed") {
        plan.deployment = "single";
        plan.releases = Releases::Mixed;
    }
    plan.releases = flags.isLastRelease ? Releases::Last : plan.releases;
    plan.length = std::chrono::seconds(share(hasEnd ? flags.seconds : 30));
    plan.faults = share(plan.faults);
    plan.firings = share(plan.firings);
    std::ranges::transform(flags.only, std::back_inserter(plan.only), &QString::fromStdString);
    std::ranges::transform(flags.except, std::back_inserter(plan.except), &QString::fromStdString);
    std::ranges::transform(flags.deniable, std::back_inserter(plan.deniable), &QString::fromStdString);
    return plan;
}

Findings runAll(const Flags& flags) {
    Findings all;
    for (int index = 0; index < std::ssize(flags.deployments); ++index) {
        const Plan plan = shareOf(flags, index);
        QTemporaryDir folder(QDir::tempPath() + "/solocron-faults-" + flags.deployments[index].c_str());
        const Findings findings = runTrial(plan, folder.path());
        if (flags.keepsFolder || !findings.violations.isEmpty()) {
            folder.setAutoRemove(false);
            std::cerr << "kept " << folder.path().toStdString() << '\n';
        }
        all.merge(findings);
    }
    return all;
}

int report(const Findings& findings) {
    std::cout << QJsonDocument(findings.toJson()).toJson(QJsonDocument::Compact).toStdString() << '\n';
    for (const QString& violation : findings.violations) {
        std::cout << violation.toStdString() << '\n';
    }
    return findings.violations.isEmpty() ? 0 : 1;
}

} // namespace
} // namespace solocron::faults

int main(int argc, char** argv) {
    using namespace solocron::faults;
    const QCoreApplication application(argc, argv);
    CLI::App app("Runs real nodes and Redis through faults, and checks Solocron's promises",
                 "solocron-faults");
    Flags flags;
    addOptions(app, flags);
    try {
        app.parse(argc, argv);
        const QString folder = QString::fromStdString(flags.folderToCheck);
        if (!folder.isEmpty() && History::read(folder).all("trial").empty()) {
            throw solocron::InputError("--check: " + folder + " is not the folder of a trial");
        }
        return report(folder.isEmpty() ? runAll(flags) : check(History::read(folder)));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        std::cerr << "solocron-faults: " << error.what() << '\n';
        return 2;
    }
}
