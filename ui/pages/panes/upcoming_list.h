#pragma once

#include "ui/models/tables/upcoming_model.h"
#include "ui/pages/frame/page.h"

namespace solocron::ui {

/// What is to fire or start in the next 24 hours, soonest first.
class UpcomingList : public Page {
    Q_OBJECT

public:
    explicit UpcomingList(Session& session);

    void setSearch(const QString& words) { model_.setSearch(words); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh() override;
    void readWaitingRuns();

    UpcomingModel model_;
    Table* table_;
    /// The jobs whose rows may be out of date.
    QSet<QString> changed_;
    /// All jobs are looked at again now and then, since a firing comes within the horizon by itself.
    BootTime nextReview_;
    BootTime nextReading_;
};

} // namespace solocron::ui
