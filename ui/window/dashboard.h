#pragma once

#include "ui/pages/frame/page.h"

class QButtonGroup;
class QStackedWidget;

namespace solocron::ui {

class JobsPage;
class NodesPage;
class Notice;
class RunsPage;

/// What the window shows while it has a target: the sidebar, the health strip, banners and the pages.
class Dashboard : public QWidget {
    Q_OBJECT

public:
    enum PageIndex { Jobs, Nodes, Locks, Timeline, Runs, Activity, Attention };

    Dashboard(Session& session, const Actions& actions, QWidget* parent);
    ~Dashboard() override;

    Selection selection() const;
    /// One for each page, for the View menu.
    const QList<QAction*>& pageActions() const { return pageActions_; }
    int pageIndex() const;
    void showPage(int index);
    void showJob(const QString& job);
    void showRun(const Run& run);
    void showNode(const QString& node);
    void focusSearch();
    /// A banner of the window's own, above the pages.
    void addBanner(Notice* banner);

Q_SIGNALS:
    void selectionEdited();
    /// Just before it shows another page, job, node or run. One jump may emit it more than once.
    void leaving();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addPage(Page* page, Glyph glyph, const QString& title);
    void greet();
    void refresh();

    Session& session_;
    QWidget* sidebar_;
    QButtonGroup* buttons_;
    QList<QAction*> pageActions_;
    QStackedWidget* pages_;
    QWidget* veil_;
    Notice* linkBanner_;
    Notice* pauseBanner_;
    JobsPage* jobs_;
    NodesPage* nodes_;
    RunsPage* runs_;
    bool greeted_ = false;
};

} // namespace solocron::ui
