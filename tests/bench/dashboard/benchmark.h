#pragma once

#include "tests/bench/dashboard/load.h"
#include "tests/bench/dashboard/meters.h"
#include "ui/widgets/table/table.h"
#include "ui/window/main_window.h"

#include <QJsonObject>

namespace solocron::bench {

/// Opens the real window on the load, uses it as an operator would, and keeps the figures.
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
