#include "ui/window/dashboard.h"

#include "base/text.h"
#include "ui/models/text/words.h"
#include "ui/pages/activity_page.h"
#include "ui/pages/attention_page.h"
#include "ui/pages/jobs_page.h"
#include "ui/pages/locks_page.h"
#include "ui/pages/nodes_page.h"
#include "ui/pages/runs_page.h"
#include "ui/pages/timeline_page.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/buttons.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"
#include "ui/window/health_strip.h"

#include <QApplication>
#include <QButtonGroup>
#include <QEvent>
#include <QStackedWidget>

namespace solocron::ui {
namespace {

class Sidebar : public QWidget {
public:
    Sidebar() {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(5, 6, 6, 6);
        column->setSpacing(2);
        column->setAlignment(Qt::AlignTop);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), colours().sidebar);
        painter.fillRect(width() - 1, 0, 1, height(), colours().line);
    }
};

/// It has a red dot while anything needs attention.
class AttentionButton : public PageButton {
public:
    AttentionButton(Session& session, Glyph glyph, const QString& title) : PageButton(glyph, title) {
        connect(&session, &Session::changed, this, [this, &session] {
            if (std::exchange(isLit_, session.needsAttention()) != session.needsAttention()) {
                setAccessibleDescription(isLit_ ? "Something needs attention" : "");
                update();
            }
        });
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        PageButton::paintEvent(event);
        QPainter painter(this);
        paintRounded(painter, {width() / 2.0 + 9, 5, 9, 9}, isLit_ ? colours().bad : Qt::transparent, 4.5);
    }

private:
    bool isLit_ = false;
};

/// Dims old data, and leaves it free to be read and scrolled.
class Veil : public QWidget {
public:
    explicit Veil(QWidget* parent) : QWidget(parent) {
        setObjectName("veil");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        hide();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter(this).fillRect(rect(), faded(colours().window, 0.42));
    }
};

} // namespace

Dashboard::Dashboard(Session& session, const Actions& actions, QWidget* parent)
    : QWidget(parent), session_(session), sidebar_(new Sidebar), buttons_(new QButtonGroup(this)),
      pages_(new QStackedWidget), veil_(new Veil(this)),
      linkBanner_(named(new Notice(Notice::Shape::Banner), "linkBanner")),
      pauseBanner_(named(new Notice(Notice::Shape::Banner), "pauseBanner")),
      jobs_(new JobsPage(session, actions)), nodes_(new NodesPage(session, actions)),
      runs_(new RunsPage(session, actions)) {
    auto* strip = new HealthStrip(session);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(sidebar_, 0, 0, 5, 1);
    grid->addWidget(strip, 0, 1);
    grid->addWidget(linkBanner_, 1, 1);
    grid->addWidget(pauseBanner_, 2, 1);
    grid->addWidget(pages_, 4, 1);
    grid->setRowStretch(4, 1);
    grid->setColumnStretch(1, 1);

    // Last, since a style sheet is applied to every widget below one that gets a new parent.
    addPage(jobs_, Glyph::List, "Jobs");
    addPage(nodes_, Glyph::Server, "Nodes");
    addPage(new LocksPage(session, actions), Glyph::Lock, "Locks");
    addPage(new TimelinePage(session), Glyph::Lanes, "Timeline");
    addPage(runs_, Glyph::Terminal, "Runs");
    addPage(new ActivityPage(session), Glyph::Pulse, "Activity");
    auto* attention = new AttentionPage(session, actions);
    addPage(attention, Glyph::Alert, "Attention");
    pauseBanner_->addButton(actionButton(actions.resumeAll));
    pages_->installEventFilter(this);

    connect(buttons_, &QButtonGroup::idClicked, this, &Dashboard::showPage);
    connect(strip, &HealthStrip::filtered, this, [this](Concern concern) {
        showPage(concern == Concern::Silent ? Nodes : Jobs);
        pages_->currentWidget()->findChild<QLineEdit*>("search")->clear();
    });
    connect(strip, &HealthStrip::verdictClicked, this, [this] { showPage(Attention); });
    connect(attention, &AttentionPage::nodeChosen, this, &Dashboard::showNode);
    // What is selected depends on which of a page's tables has the focus.
    connect(qApp, &QApplication::focusChanged, this, &Dashboard::selectionEdited);
    connect(&session, &Session::changed, this, &Dashboard::refresh);
    connect(&session, &Session::targetChanged, this, [this] { greeted_ = false; });
}

/// The focus moves while its children go.
Dashboard::~Dashboard() {
    qApp->disconnect(this);
}

void Dashboard::addPage(Page* page, Glyph glyph, const QString& title) {
    const int index = pages_->addWidget(page);
    // Indexes are stored with the layout, so the page that is listed first has the last.
    const bool comesFirst = index == Attention;
    auto* action = new QAction(iconOf(glyph), title, this);
    action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(comesFirst ? 0 : index + 1)));
    pageActions_.insert(comesFirst ? 0 : index, action);
    auto* button = comesFirst ? new AttentionButton(session_, glyph, title) : new PageButton(glyph, title);
    button->setObjectName("page" + title);
    button->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    button->setChecked(index == 0);
    buttons_->addButton(button, index);
    static_cast<QBoxLayout*>(sidebar_->layout())->insertWidget(comesFirst ? 0 : index, button);
    connect(action, &QAction::triggered, this, [this, index] { showPage(index); });
    connect(page, &Page::selectionEdited, this, &Dashboard::selectionEdited);
    connect(page, &Page::runChosen, this, &Dashboard::showRun);
    connect(page, &Page::jobChosen, this, &Dashboard::showJob);
}

void Dashboard::addBanner(Notice* banner) {
    static_cast<QGridLayout*>(layout())->addWidget(banner, 3, 1);
}

Selection Dashboard::selection() const {
    return static_cast<Page*>(pages_->currentWidget())->selection();
}

int Dashboard::pageIndex() const {
    return pages_->currentIndex();
}

void Dashboard::showPage(int index) {
    Q_EMIT leaving();
    pages_->setCurrentIndex(index);
    buttons_->button(pageIndex())->setChecked(true);
    pages_->currentWidget()->setFocus();
    Q_EMIT selectionEdited();
}

void Dashboard::showJob(const QString& job) {
    showPage(Jobs);
    jobs_->showJob(job);
}

void Dashboard::showRun(const Run& run) {
    Q_EMIT leaving();
    runs_->showRun(run);
    showPage(Runs);
}

void Dashboard::showNode(const QString& node) {
    showPage(Nodes);
    nodes_->showNode(node);
}

void Dashboard::focusSearch() {
    auto* field = pages_->currentWidget()->findChild<QLineEdit*>("search");
    field->setFocus();
    field->selectAll();
}

bool Dashboard::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::Move) {
        veil_->setGeometry(pages_->geometry());
        veil_->raise();
    }
    return false;
}

void Dashboard::refresh() {
    const client::LinkStatus& link = session_.link();
    const bool away = link.state == client::LinkStatus::State::Disconnected;
    const auto& pause = session_.namespacePause();
    veil_->setVisible(away && session_.hasRead());
    linkBanner_->restate({Glyph::Plug, Tone::Bad},
                         away ? capitalised(link.problem) + ' ' + link.trying : QString());
    pauseBanner_->say({Glyph::PauseAll, Tone::Warning},
                      pause ? "Every job is " + pauseText(*pause, session_.clock().now()) : QString());
    if (session_.isLoaded() && !std::exchange(greeted_, true)) {
        greet();
    }
}

/// Opens the page that has most to say, once all is read.
void Dashboard::greet() {
    const bool expectsNodes = !session_.target().jobPaths.isEmpty() || session_.target().companion;
    if (expectsNodes && session_.health().liveNodes == 0) {
        return;
    }
    if (!session_.link().hasData) {
        // No node has ever been here, so only other programs' keys can be shown.
        showPage(Locks);
    } else if (session_.needsAttention() && selection().jobs.isEmpty()) {
        showPage(Attention);
    }
}

} // namespace solocron::ui
