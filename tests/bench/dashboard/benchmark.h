#pragma once

#include "tests/bench/dashboard/load.h"
#include "tests/bench/dashboard/meters.h"
#include "ui/widgets/table/table.h"
#include "ui/window/main_window.h"

#include <QJsonObject>

namespace solocron::bench {

/// Opens the real window on the load, uses it as an operator would, and keeps the figures:
/// - first_paint_ms, all_loaded_ms: from creating the window to the first frame with jobs in it, and to the
///   last job
/// - change_to_screen_ms: p99 over 10 s, from a run's end in Redis to the frame that has it, with the latest
///   sorted first
/// - longest_stall_ms: the longest gap in a 1 ms timer after the first paint, while it sorts, searches,
///   selects and visits each page
/// - longest_stall_cpu_ms: the same in the GUI thread's processor time, which a busy machine inflates less
/// - rss_mb: peak resident memory
/// - idle_cpu_percent: of one core, over 4 s with the nodes drained and a job selected
class Benchmark {
public:
    /// With a `pictures` folder, it saves one of each page after the timed part.
    Benchmark(FrameWatcher& application, Load& load, QString pictures);
    ~Benchmark();
    Q_DISABLE_COPY_MOVE(Benchmark)

    QJsonObject run();

private:
    void open();
    void awaitAllJobs();
    void followChanges();
    void useJobsPage();
    void visitPages();
    void savePictures();
    void idle();
    void record(const char* name, double value);

    FrameWatcher& application_;
    Load& load_;
    QString pictures_;
    BootTime began_;
    std::optional<ui::MainWindow> window_;
    ui::Table* jobs_ = nullptr;
    std::optional<StallMeter> stalls_;
    QJsonObject figures_;
};

} // namespace solocron::bench
