#pragma once

#include "ui/pages/frame/page.h"

class QLabel;

namespace solocron::ui {

class JobPane;

class JobsPage : public Page {
    Q_OBJECT

public:
    JobsPage(Session& session, const Actions& actions);

    Selection selection() const override;
    /// Selects the job, now or as soon as it exists, and lifts any filter that hides it.
    void showJob(const QString& job);

private:
    void refresh() override;
    EmptyState whyEmpty() const;

    Table* table_;
    QLineEdit* search_;
    QLabel* count_;
    JobPane* pane_;
    QString awaited_;
    /// Rows that only scroll past are not worth a query.
    QTimer stripLoader_;
};

} // namespace solocron::ui
