#pragma once

#include "ui/pages/frame/actions.h"
#include "ui/session/session.h"
#include "ui/widgets/table/table.h"

class QLineEdit;
class QSplitter;

namespace solocron::ui {

/// A page of the dashboard, or a pane of one. It does no work while it is hidden.
class Page : public QWidget {
    Q_OBJECT

public:
    virtual Selection selection() const { return {}; }

Q_SIGNALS:
    void selectionEdited();
    void runChosen(const solocron::Run& run);
    void jobChosen(const QString& job);

protected:
    explicit Page(Session& session);

    /// Brings the page up to date: when it is shown, when the session changes, and every second.
    virtual void refresh() = 0;
    void refreshIfVisible();
    void showEvent(QShowEvent* event) override;

    /// A table whose times tick, and whose selection is the page's.
    Table* newTable(TableModel& model, const char* name, const QString& title);
    QLineEdit* newSearch(TableModel& model, const QString& title);
    /// `whenLoaded`, or else why nothing can be said yet.
    EmptyState emptyState(const EmptyState& whenLoaded) const;

    Session& session_;
};

/// The window remembers its position by its name.
QSplitter* newSplitter(const char* name, Qt::Orientation orientation, QWidget* first, QWidget* second,
                       int firstPercent);

/// "12 jobs", or "3 of 12 jobs" where some are filtered out.
QString shownCountText(const TableModel& model, const QString& noun);

} // namespace solocron::ui
