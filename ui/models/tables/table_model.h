#pragma once

#include "ui/models/text/cell.h"
#include "ui/models/text/clock.h"

#include <QAbstractTableModel>
#include <QTimer>

#include <functional>
#include <memory>
#include <unordered_map>

namespace solocron::ui {

struct Column {
    QString title;
    /// Its share of the table's width.
    int weight = 100;
};

/// Rows sort by the number, then the text, then their key.
struct SortKey {
    qint64 number = 0;
    QString text;
};

/// A sorted and filtered table whose rows are merged by key. It is never reset, so selection and
/// scroll survive, and any number of changes costs one insertion, one reordering and one removal.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// As many as can be merged or judged with no pause that a person would notice.
    static constexpr size_t rowsPerTurn = 1000;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    void sort(int column, Qt::SortOrder order) override;

    const QList<Column>& columns() const { return columns_; }
    Instant now() const { return clock_.now(); }
    /// Rows, with those that are filtered out.
    qsizetype total() const;
    /// Rows that pass the filters.
    qsizetype matching() const;
    /// False for a heading, and for a row that stays only because the table is held.
    bool matches(int row) const { return shown_[row]->wanted && !shown_[row]->isHeading(); }
    /// Empty unless the row is the heading of a group.
    QString headingAt(int row) const;
    /// What a person would call the row, such as a job's name or a lock's key.
    QString nameAt(int row) const;
    /// Invalid if there is no such row, or it is filtered out.
    QModelIndex indexOf(const QString& key, int column = 0) const;

    /// Shows only the rows that hold each of these words, in any letter case.
    void setSearch(const QString& words);
    /// Puts the rows under a heading for each group, within which they are sorted.
    void setGrouped(bool isGrouped);

    /// A long table takes a few turns of the event loop over a new sort or filter, and keeps its rows until
    /// then.
    bool isRefiltering() const { return judge_.isActive(); }
    void finishRefiltering();

    /// While it is held, no row moves. New rows go to the end, and those that should leave stay; one that no
    /// longer exists is disabled. Cells still change.
    void setHeld(bool isHeld);
    /// Whether rows will move when the hold ends.
    bool isUnsettled() const { return isUnsettled_; }

Q_SIGNALS:
    /// After every batch of changes.
    void updated();

protected:
    struct Entry {
        virtual ~Entry() = default;
        QString key;
        SortKey sortKey;
        int position = -1;
        bool wanted = false;
        bool gone = false;
        /// While it is wanted in a grouped table. A heading is its own, and its key is the group's name.
        Entry* heading = nullptr;
        /// Of a heading.
        int members = 0;
        /// Of a row: how many replacements had begun when it was last put.
        int generation = 0;

        bool isHeading() const { return heading == this; }
    };

    TableModel(QList<Column> columns, const Clock& clock);

    virtual Cell cellAt(const Entry& entry, int column) const = 0;
    virtual SortKey sortKeyAt(const Entry& entry, int column) const = 0;
    virtual QString searchTextAt(const Entry& entry) const = 0;
    virtual bool acceptsAt(const Entry& entry) const = 0;
    virtual QString nameOfEntry(const Entry& entry) const = 0;
    virtual QString groupAt(const Entry& entry) const = 0;

    /// Notes that the entry is new or has changed. Views see it after commit().
    void touch(Entry& entry);
    void drop(Entry& entry);
    void commit();
    /// Judges every row again, after the filter has changed.
    void refilter();

    std::unordered_map<QString, std::unique_ptr<Entry>> entries_;

private:
    bool matchesSearch(const Entry& entry) const;
    bool before(const Entry* left, const Entry* right) const;
    void judge(size_t most);
    void regroup(Entry& entry);
    void settle();
    void appendNewcomers();
    void reorder();
    void removeUnwanted();

    QList<Column> columns_;
    const Clock& clock_;
    std::vector<Entry*> shown_;
    std::vector<Entry*> touched_;
    std::vector<Entry*> unjudged_;
    QTimer judge_;
    std::unordered_map<QString, Entry> headings_;
    QStringList search_;
    int sortColumn_ = 0;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    bool disordered_ = false;
    bool isGrouped_ = false;
    bool isHeld_ = false;
    bool isUnsettled_ = false;
};

/// A TableModel whose rows are values of one type.
template <typename Row>
class RowModel : public TableModel {
public:
    const Row* find(const QString& key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() || found->second->gone ? nullptr : &rowOf(*found->second);
    }

    /// Visits every row, with those that are filtered out, in no order.
    template <typename Visit>
    void forEach(Visit visit) const {
        for (const auto& [key, entry] : entries_) {
            if (!entry->gone) {
                visit(rowOf(*entry));
            }
        }
    }

    /// Makes these the only rows.
    void replace(std::vector<Row> rows) {
        beginReplacing(std::move(rows), {});
        fill(coming_.size());
    }

    /// The same for a list that may be long: some rows now, and the rest over the next turns of the event
    /// loop. The old rows leave last, and then `done` is called, unless another replacement has begun.
    void replaceGradually(std::vector<Row> rows, std::function<void()> done) {
        beginReplacing(std::move(rows), std::move(done));
        fill(rowsPerTurn);
    }
    bool isFilling() const { return filler_.isActive(); }

    void merge(std::vector<Row> rows, const QStringList& removed = {}) {
        for (const QString& key : removed) {
            if (const auto found = entries_.find(key); found != entries_.end()) {
                drop(*found->second);
            }
        }
        for (Row& row : rows) {
            put(std::move(row));
        }
        commit();
    }

protected:
    RowModel(QList<Column> columns, const Clock& clock) : TableModel(std::move(columns), clock) {
        filler_.callOnTimeout([this] { fill(rowsPerTurn); });
    }

    virtual QString keyOf(const Row& row) const = 0;
    virtual Cell cell(const Row& row, int column) const = 0;
    virtual SortKey sortKey(const Row& row, int column) const { return {0, cell(row, column).text}; }
    virtual QString searchText(const Row& row) const { return keyOf(row); }
    virtual bool accepts(const Row& /*row*/) const { return true; }
    virtual QString rowName(const Row& row) const { return keyOf(row); }
    /// Rows with no group come last.
    virtual QString rowGroup(const Row& /*row*/) const { return {}; }

private:
    struct RowEntry : Entry {
        Row row;
    };

    static const Row& rowOf(const Entry& entry) { return static_cast<const RowEntry&>(entry).row; }

    void beginReplacing(std::vector<Row> rows, std::function<void()> done) {
        finishRefiltering();
        ++generation_;
        coming_ = std::move(rows);
        taken_ = 0;
        done_ = std::move(done);
    }

    void fill(size_t most) {
        for (const size_t end = std::min(coming_.size(), taken_ + most); taken_ < end; ++taken_) {
            put(std::move(coming_[taken_]));
        }
        if (taken_ < coming_.size()) {
            filler_.start();
            return commit();
        }
        filler_.stop();
        coming_ = std::vector<Row>();
        for (const auto& [key, entry] : entries_) {
            if (entry->generation != generation_) {
                drop(*entry);
            }
        }
        const std::function<void()> done = std::exchange(done_, {});
        commit();
        if (done) {
            done();
        }
    }

    void put(Row row) {
        const QString key = keyOf(row);
        auto& entry = entries_[key];
        if (!entry) {
            entry = std::make_unique<RowEntry>();
            entry->key = key;
        }
        static_cast<RowEntry&>(*entry).row = std::move(row);
        entry->gone = false;
        entry->generation = generation_;
        touch(*entry);
    }

    Cell cellAt(const Entry& entry, int column) const final { return cell(rowOf(entry), column); }
    SortKey sortKeyAt(const Entry& entry, int column) const final { return sortKey(rowOf(entry), column); }
    QString searchTextAt(const Entry& entry) const final { return searchText(rowOf(entry)); }
    bool acceptsAt(const Entry& entry) const final { return accepts(rowOf(entry)); }
    QString nameOfEntry(const Entry& entry) const final { return rowName(rowOf(entry)); }
    QString groupAt(const Entry& entry) const final { return rowGroup(rowOf(entry)); }

    /// The rows of a replacement, of which the first `taken_` are in the table.
    std::vector<Row> coming_;
    size_t taken_ = 0;
    std::function<void()> done_;
    QTimer filler_;
    int generation_ = 0;
};

} // namespace solocron::ui
