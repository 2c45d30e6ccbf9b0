#pragma once

#include "ui/models/summary/chain.h"
#include "ui/models/tables/table_model.h"

namespace solocron::ui {

/// What one job of a chain made of one firing.
struct ChainRow {
    ChainLink link;
    int position = 0;
    /// The latest attempt at the part that fared worst.
    std::optional<Run> run;
    int parts = 0;
    /// The job has no share in this firing, so `run` is of its last one before.
    bool isEarlier = false;
    /// With no run: the job before it that went wrong, or that has yet to end.
    QString blockedBy;
    QString waitsFor;
};

class ChainModel : public RowModel<ChainRow> {
public:
    enum { JobColumn, OutcomeColumn };

    ChainModel(const Clock& clock, const JobsModel& jobs);

    /// `runs` are those of the chain's jobs, oldest first.
    void show(const Chain& chain, const std::vector<const Run*>& runs, std::optional<Instant> firing);
    int lanes() const { return lanes_; }
    Cell outcomeOf(const ChainRow& row) const;
    /// "3 succeeded · 1 failed · 2 blocked".
    QString tally() const;

    /// The graph's lines need the rows in this order.
    void sort(int /*column*/, Qt::SortOrder /*order*/) override {}

private:
    QString keyOf(const ChainRow& row) const override { return row.link.job; }
    Cell cell(const ChainRow& row, int column) const override;
    SortKey sortKey(const ChainRow& row, int /*column*/) const override { return {row.position}; }

    const JobsModel& jobs_;
    int lanes_ = 0;
};

/// The scheduled times that the runs have, newest first, less those that were only skipped or are to come.
std::vector<Instant> firingsAmong(const std::vector<const Run*>& runs, Instant now);

} // namespace solocron::ui
