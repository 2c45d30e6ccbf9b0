#include "tests/bench/dashboard/benchmark.h"

#include "ui/theme/theme.h"
#include "ui/window/dashboard.h"

#include <QLineEdit>
#include <QScrollBar>

namespace solocron::bench {
namespace {

constexpr Duration followingTime = 10s;
constexpr Duration idleTime = 4s;

} // namespace

Benchmark::Benchmark(FrameWatcher& application, Load& load, QString pictures)
    : application_(application), load_(load), pictures_(std::move(pictures)) {}

Benchmark::~Benchmark() {
    application_.onFrame = {};
}

QJsonObject Benchmark::run() {
    open();
    awaitAllJobs();
    followChanges();
    useJobsPage();
    visitPages();
    record("longest_stall_ms", stalls_->longest().count());
    record("longest_stall_cpu_ms", stalls_->longestWork().count());
    stalls_.reset();
    record("rss_mb", peakResidentMb());
    savePictures();
    idle();
    return figures_;
}

void Benchmark::record(const char* name, double value) {
    figures_.insert(name, std::round(value * 10) / 10);
}

/// The first paint is the first frame that has jobs in it.
void Benchmark::open() {
    began_ = BootClock::now();
    ui::applyChosenScheme();
    window_.emplace(ui::Setup{});
    jobs_ = window_->findChild<ui::Table*>("jobs");
    application_.watched = jobs_->viewport();
    application_.onFrame = [this] {
        if (!stalls_ && window_->session().jobs().rowCount() > 0) {
            record("first_paint_ms", Milliseconds(BootClock::now() - began_).count());
            stalls_.emplace();
        }
    };
    window_->show();
    window_->launcher().open({.name = "Benchmark", .connection = load_.connection()});
}

void Benchmark::awaitAllJobs() {
    while (!stalls_ || !window_->session().isLoaded()) {
        if (BootClock::now() - began_ > 15s) {
            throw Error("the window did not load the jobs within 15 s");
        }
        runEventsFor(10ms);
    }
    record("all_loaded_ms", Milliseconds(BootClock::now() - began_).count());
    record("jobs", double(window_->session().jobs().total()));
    // Some jobs fail, so the window may have gone on to the Attention page.
    window_->dashboard().showPage(ui::Dashboard::Jobs);
}

/// From the end of each run, as Redis stamped it, to the frame that has it as its job's last outcome.
/// With the latest at the top, every run moves a row and is painted.
void Benchmark::followChanges() {
    ui::Session& session = window_->session();
    jobs_->sortByColumn(ui::JobsModel::RecentColumn, Qt::AscendingOrder);
    std::vector<Instant> unpainted;
    std::vector<Duration> delays;
    const QObject listener;
    QObject::connect(&session, &ui::Session::updateArrived, &listener,
                     [&, since = wallClock()](const client::Update& update) {
                         for (const client::JobStatus& job : update.jobs) {
                             const client::JobStatus* shown = session.jobs().find(job.name);
                             if (job.last && job.last->finishedAt >= since &&
                                 !(shown && shown->last && shown->last->id == job.last->id)) {
                                 unpainted.push_back(*job.last->finishedAt);
                             }
                         }
                     });
    application_.onFrame = [&] {
        for (const Instant finished : std::exchange(unpainted, {})) {
            delays.push_back(wallClock() - finished);
        }
    };
    runEventsFor(followingTime);
    application_.onFrame = {};
    if (delays.empty()) {
        throw Error("no run reached the screen");
    }
    std::ranges::sort(delays);
    record("change_to_screen_ms", double(delays[delays.size() * 99 / 100].count()));
    record("runs_per_second", double(delays.size()) / double(followingTime / 1s));
}

void Benchmark::useJobsPage() {
    for (int column = jobs_->model()->columnCount() - 1; column >= 0; --column) {
        jobs_->sortByColumn(column, Qt::AscendingOrder);
        runEventsFor(150ms);
    }
    auto* search = jobs_->parentWidget()->findChild<QLineEdit*>("search");
    for (const char* typed : {"j", "job-0", "job-01", "job-012", ""}) {
        search->setText(typed);
        runEventsFor(150ms);
    }
    for (int step = 1; step <= 20; ++step) {
        jobs_->selectRow(jobs_->model()->rowCount() * step / 21);
        runEventsFor(60ms);
    }
    const auto place = [this] {
        return std::pair(jobs_->selectedKeys(), jobs_->verticalScrollBar()->value());
    };
    const auto before = place();
    runEventsFor(1s);
    figures_.insert("keeps_selection_and_scroll", place() == before && !before.first.isEmpty());
}

void Benchmark::visitPages() {
    for (int page = ui::Dashboard::Nodes; page <= ui::Dashboard::Attention; ++page) {
        window_->dashboard().showPage(page);
        runEventsFor(page == ui::Dashboard::Locks || page == ui::Dashboard::Activity ? 500ms : 2s);
    }
}

void Benchmark::savePictures() {
    for (int page = 0; !pictures_.isEmpty() && page <= ui::Dashboard::Attention; ++page) {
        window_->dashboard().showPage(page);
        runEventsFor(2s);
        const QString path = QString("%1/page-%2.png").arg(pictures_).arg(page + 1);
        if (!window_->grab().save(path)) {
            throw Error("cannot write " + path);
        }
    }
}

void Benchmark::idle() {
    window_->dashboard().showPage(ui::Dashboard::Jobs);
    load_.quieten();
    runEventsFor(2s);
    const Milliseconds before = processorTime(CLOCK_PROCESS_CPUTIME_ID);
    runEventsFor(idleTime);
    record("idle_cpu_percent", 100 * ((processorTime(CLOCK_PROCESS_CPUTIME_ID) - before) / idleTime));
}

} // namespace solocron::bench
