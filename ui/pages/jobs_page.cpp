#include "ui/pages/jobs_page.h"

#include "ui/pages/panes/job_pane.h"
#include "ui/widgets/basic/detail_frame.h"
#include "ui/widgets/basic/parts.h"

#include <QScrollBar>
#include <QSplitter>

namespace solocron::ui {

JobsPage::JobsPage(Session& session, const Actions& actions)
    : Page(session), table_(newTable(session.jobs(), "jobs", "Jobs")),
      search_(newSearch(session.jobs(), "Search names, commands, tags")), count_(mutedLabel()),
      pane_(new JobPane(session, actions)) {
    table_->setSelectionMode(Table::ExtendedSelection);
    table_->addActions(actions.forJobs() << actions.forJobFiles() << actions.pauseAll << actions.resumeAll);
    setFocusProxy(table_);
    auto* list = new QWidget;
    QVBoxLayout* column = tightColumn(list);
    column->addLayout(headingRow({search_, nullptr, count_}));
    column->addWidget(table_);
    auto* detail = new DetailFrame(pane_, {Glyph::List, "Select a job",
                                           "See why it did or did not run, its history and its definition."});
    tightColumn(this)->addWidget(newSplitter("jobsSplitter", Qt::Horizontal, list, detail, 63));

    connect(table_, &Table::selectionEdited, this, [this] { pane_->setJob(table_->currentKey()); });
    connect(table_, &Table::activated, this, [this] { pane_->openNewestRun(); });
    connect(pane_, &Page::runChosen, this, &Page::runChosen);
    connect(pane_, &Page::jobChosen, this, &Page::jobChosen);
    connect(pane_, &Page::selectionEdited, this, &Page::selectionEdited);
    stripLoader_.setSingleShot(true);
    stripLoader_.setInterval(40ms);
    connect(&stripLoader_, &QTimer::timeout, this,
            [this] { session_.loadRecentRuns(table_->visibleKeys()); });
    connect(table_->verticalScrollBar(), &QScrollBar::valueChanged, &stripLoader_,
            qOverload<>(&QTimer::start));
    connect(&session.jobs(), &TableModel::updated, this,
            [this] { count_->setText(shownCountText(session_.jobs(), "job")); });
}

Selection JobsPage::selection() const {
    const QStringList jobs = table_->selectedKeys();
    return jobs == QStringList{pane_->job()} ? pane_->selection() : Selection{jobs};
}

void JobsPage::showJob(const QString& job) {
    const bool exists = session_.jobs().find(job) != nullptr;
    awaited_ = exists ? QString() : job;
    if (exists && !table_->select(job)) {
        search_->clear();
        session_.jobs().setFilter({});
        table_->select(job);
    }
}

void JobsPage::refresh() {
    table_->setEmptyState(emptyState(whyEmpty()));
    if (!awaited_.isEmpty()) {
        showJob(QString(awaited_));
    }
    if (!stripLoader_.isActive()) {
        stripLoader_.start();
    }
}

EmptyState JobsPage::whyEmpty() const {
    if (session_.jobs().total() > 0) {
        return {Glyph::Search, "No job matches",
                search_->text().isEmpty()
                    ? "Switch off the filter in the strip above."
                    : "Press Enter to search nodes, runs and output too, or Escape to clear the search."};
    }
    if (!session_.target().jobsFolder.isEmpty()) {
        return {Glyph::Plus, "No jobs yet",
                "Choose New job, or put a job file in " + session_.target().jobsFolder + '.'};
    }
    return {Glyph::List, "No jobs in the namespace " + session_.target().space(),
            "Jobs appear when a node joins: solocron node --redis URL --jobs FOLDER. "
            "The Locks page can already show other programs' keys."};
}

} // namespace solocron::ui
