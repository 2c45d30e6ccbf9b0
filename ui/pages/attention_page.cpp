#include "ui/pages/attention_page.h"

#include "ui/models/text/words.h"
#include "ui/pages/panes/cause_pane.h"
#include "ui/pages/panes/job_pane.h"
#include "ui/widgets/basic/detail_frame.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/table/row_delegates.h"

#include <QSplitter>

namespace solocron::ui {

AttentionPage::AttentionPage(Session& session, const Actions& actions)
    : Page(session), model_(session.clock()), table_(newTable(model_, "attention", "What needs attention")),
      count_(mutedLabel()), panes_(new QWidget), jobPane_(new JobPane(session, actions)),
      causePane_(new CausePane(session, actions)) {
    table_->setSortingEnabled(false);
    table_->setItemDelegateForColumn(AttentionModel::NameColumn, new CauseTree(model_, this));
    table_->addActions(actions.forJobs());
    setFocusProxy(table_);
    auto* list = new QWidget;
    QVBoxLayout* column = tightColumn(list);
    column->addLayout(headingRow({newSearch(model_, "Search names and reasons"), nullptr, count_}));
    column->addWidget(table_);
    column = tightColumn(panes_);
    column->addWidget(jobPane_);
    column->addWidget(causePane_);
    tightColumn(this)->addWidget(
        newSplitter("attentionSplitter", Qt::Horizontal, list, new DetailFrame(panes_, {}), 54));

    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &AttentionPage::refreshIfVisible);
    connect(table_, &Table::selectionEdited, this, &AttentionPage::openSelected);
    connect(table_, &Table::activated, this, [this] {
        const Selection chosen = selection();
        chosen.node.isEmpty() ? jobPane_->openNewestRun() : Q_EMIT nodeChosen(chosen.node);
    });
    connect(jobPane_, &Page::runChosen, this, &Page::runChosen);
    connect(jobPane_, &Page::jobChosen, this, &Page::jobChosen);
    connect(jobPane_, &Page::selectionEdited, this, &Page::selectionEdited);
    connect(causePane_, &CausePane::nodeChosen, this, &AttentionPage::nodeChosen);
    connect(&session, &Session::targetChanged, this, [this] {
        model_.replace({});
        basis_.clear();
        shown_.clear();
        jobPane_->setJob({});
        panes_->hide();
    });
}

Selection AttentionPage::selection() const {
    const Trouble* trouble = model_.find(shown_);
    return trouble != nullptr && trouble->kind == Trouble::Kind::Node ? Selection{.node = trouble->name}
                                                                      : jobPane_->selection();
}

TroubleSources AttentionPage::sources() const {
    return {session_.jobs(), session_.nodes(), session_.index(), session_.namespacePause(),
            session_.undeliveredAlerts()};
}

QString AttentionPage::basis() const {
    QString basis = QString::number(session_.index().troubleRevision());
    for (const Trouble& trouble : clusterTroubles(sources(), session_.clock().now())) {
        basis += trouble.key() + trouble.reason;
    }
    return basis;
}

void AttentionPage::refresh() {
    const bool isKnown = session_.isLoaded() && session_.link().hasData;
    if (isKnown && !rest_.isActive() && !model_.isFilling() && std::exchange(basis_, basis()) != basis_) {
        rebuild();
    }
    count_->setText(causes_ > 0 && model_.total() > 0 ? countText(causes_, "first cause") : QString());
    table_->setEmptyState(
        emptyState(model_.total() > 0 ? EmptyState{Glyph::Search, "Nothing matches", "Clear the search."}
                   : isKnown          ? EmptyState{Glyph::Check, "Nothing needs attention",
                                          "A job that fails or hangs, or a node that goes silent, is listed "
                                                   "here with its cause."}
                                      : EmptyState{Glyph::Ring, "No node has joined this namespace", {}}));
}

void AttentionPage::rebuild() {
    const BootTime began = BootClock::now();
    std::vector<Trouble> troubles = troublesByCause(sources(), session_.clock().now());
    const QString worst = troubles.empty() ? QString() : troubles.front().key();
    causes_ = int(std::ranges::count(troubles, true, &Trouble::isFirstCause));
    model_.replaceGradually(std::move(troubles), [this, worst] { keepSelection(worst); });
    rest_.start(std::chrono::ceil<Duration>(20 * (BootClock::now() - began)) + 100ms);
}

void AttentionPage::keepSelection(const QString& worst) {
    const bool showsJob = !jobPane_->isHidden() && session_.jobs().find(jobPane_->job()) != nullptr;
    if (table_->currentKey().isEmpty() && (model_.find(shown_) != nullptr || !showsJob)) {
        shown_ = model_.find(shown_) != nullptr ? shown_ : worst;
        table_->select(shown_);
    }
    if (!showsJob) {
        openSelected();
    }
}

void AttentionPage::openSelected() {
    const Trouble* trouble = model_.find(table_->currentKey().isEmpty() ? shown_ : table_->currentKey());
    if (trouble != nullptr && trouble->kind == Trouble::Kind::More) {
        trouble = model_.find(trouble->cause);
    }
    if (trouble == nullptr && session_.jobs().find(jobPane_->job()) != nullptr) {
        return;
    }
    const bool isJob = trouble != nullptr && trouble->kind == Trouble::Kind::Job &&
                       session_.jobs().find(trouble->name) != nullptr;
    shown_ = trouble != nullptr ? trouble->key() : QString();
    panes_->setVisible(trouble != nullptr);
    jobPane_->setJob(isJob ? trouble->name : QString());
    causePane_->setTrouble(isJob ? nullptr : trouble);
    Q_EMIT selectionEdited();
}

} // namespace solocron::ui
