#include "base/error.h"
#include "bench/main/child.h"
#include "bench/main/meter.h"
#include "bench/main/modes.h"
#include "node/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <QCoreApplication>
#include <QJsonDocument>

#include <filesystem>
#include <unistd.h>

namespace solocron::bench {
namespace {

/// Adds a subcommand, and the options that change its plan.
class Mode {
public:
    Mode(CLI::App& app, const char* name, QJsonObject (*run)(const Plan&), const Plan& defaults,
         const char* help)
        : command_(*app.add_subcommand(name, help)), plan_(std::make_shared<Plan>(defaults)) {
        command_.callback([name, run, plan = plan_] {
            QJsonObject line{{"peer", "solocron"},
                             {"mode", name},
                             {"jobs", plan->jobs},
                             {"nodes", plan->nodes},
                             {"concurrency", node::Options().slots}};
            merge(line, run(*plan));
            std::puts(QJsonDocument(line).toJson(QJsonDocument::Compact).constData());
        });
    }

    Mode& sized() {
        return number("--jobs", plan_->jobs, 1, "How many jobs, over all namespaces")
            .number("--nodes", plan_->nodes, 1, "Node processes in each namespace");
    }

    Mode& timed() {
        return number("--warmup", plan_->warmup, 0, "Seconds before measuring")
            .number("--seconds", plan_->seconds, 1, "Seconds to measure");
    }

    Mode& spread() {
        command_.add_flag("--cluster", plan_->cluster, "Use a Redis Cluster of three shards");
        return number("--namespaces", plan_->namespaces, 1,
                      "Share the jobs among so many, a shard each in turn");
    }

    Mode& ofKind() {
        command_
            .add_option("--job", plan_->job, "A usual job prints a line, and has timeout, retries and notify")
            ->check(CLI::IsMember({"usual", "plain"}))
            ->capture_default_str();
        command_.add_option("--node-program", plan_->nodeProgram, "Another build of solocron-bench-node")
            ->check(CLI::ExistingFile)
            ->transform([](const std::string& path) { return std::filesystem::absolute(path).string(); });
        return *this;
    }

    Mode& judged() {
        command_.add_flag("!--no-health", plan_->judgesHealth,
                          "Keep the nodes from judging health, to see its cost");
        return *this;
    }

    Mode& sampled() {
        return number("--sample-every", plan_->sampleEvery, 1, "Seconds between samples of memory");
    }

    Mode& killed() { return number("--kill-after", plan_->killAfter, 0, "Seconds into the long run"); }

    Mode& deployed() { return number("--deploys", plan_->deploys, 4, "How many deploys, one a second"); }

    Mode& queued() {
        return number("--waiting", plan_->waiting, 0,
                      "Delayed runs that wait; with 0, only speed is measured")
            .number("--runs", plan_->runs, 1,
                    "Delayed runs to queue and run in batches; a fifth as many one by one");
    }

    Mode& flooded() {
        return number("--jobs", plan_->jobs, 1, "How many jobs flood")
            .number("--link", plan_->linkRate, 1000, "Bytes a second between the node and Redis");
    }

private:
    template <typename Number>
    Mode& number(const char* name, Number& target, int least, const char* help) {
        command_.add_option(name, target, help)
            ->check(CLI::Range(Number(least), Number(1'000'000)))
            ->capture_default_str();
        return *this;
    }

    CLI::App& command_;
    std::shared_ptr<Plan> plan_;
};

void addModes(CLI::App& app) {
    Mode(app, "load", load, {}, "Callback jobs, all due every second")
        .ofKind()
        .judged()
        .sized()
        .timed()
        .spread();
    Mode(app, "soak", load, {.seconds = 1800, .sampleEvery = 30}, "The same, with memory over time")
        .ofKind()
        .sized()
        .timed()
        .spread()
        .sampled();
    Mode(app, "idle", idle, {}, "The cost of jobs that are not due").judged().sized().timed();
    Mode(app, "failover", failover, {.jobs = 1}, "From kill -9 of a run's node to a new run on another")
        .killed();
    Mode(app, "shell", shell, {.jobs = 4000, .warmup = 5}, "`sh -c true` jobs a second, beside the bare rate")
        .sized()
        .timed();
    Mode(app, "scale", scale, {.jobs = 10'000}, "Start-up, reload and listing with many jobs").sized();
    Mode(app, "overload", overload, {.warmup = 10},
         "A surge of jobs beside long runs, and the recovery from it")
        .ofKind()
        .sized()
        .timed();
    Mode(app, "reload", reload, {.warmup = 5}, "What a reload that changes one job costs Redis").sized();
    Mode(app, "churn", churn, {.jobs = 150, .nodes = 2},
         "Memory over deploys with new node names and a third of the jobs renamed")
        .sized()
        .deployed();
    Mode(app, "flood", flood, {.jobs = 1, .nodes = 1, .warmup = 0, .seconds = 60},
         "An every-second job beside a flood of output, on a slow link and with a log that is not read")
        .flooded()
        .timed();
    Mode(app, "delayed", delayed, {.warmup = 5},
         "What waiting runs cost, and how fast the library queues and runs them")
        .sized()
        .timed()
        .queued();
    app.add_subcommand("dashboard", "Run solocron-bench-dashboard with the remaining arguments");
}

/// `arguments` begin with the mode's name.
[[noreturn]] void becomeDashboardBench(char** arguments) {
    QByteArray program = programBeside("solocron-bench-dashboard").toUtf8();
    arguments[0] = program.data();
    execv(arguments[0], arguments);
    throw Error("cannot run " + program + ": " + qt_error_string(errno));
}

int runBench(int argc, char** argv) {
    CLI::App app("Measures Solocron on a Redis and nodes of its own, and prints one line of JSON.");
    app.require_subcommand(1);
    addModes(app);
    try {
        if (argc > 1 && argv[1] == std::string_view("dashboard")) {
            becomeDashboardBench(argv + 1);
        }
        unwindOnSignals();
        app.parse(argc, argv);
        return 0;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "solocron-bench: %s\n", error.what());
        return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
    }
}

} // namespace
} // namespace solocron::bench

int main(int argc, char** argv) {
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    return solocron::bench::runBench(argc, argv);
}
