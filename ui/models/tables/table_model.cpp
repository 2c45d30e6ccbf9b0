#include "ui/models/tables/table_model.h"

#include "ui/models/text/words.h"

#include <algorithm>
#include <functional>

namespace solocron::ui {
namespace {

/// These compare as QStrings do, but inline, which counts in a sort of many short names.
std::u16string_view unitsOf(const QString& text) {
    return {QStringView(text).utf16(), size_t(text.size())};
}

/// Untouched rows are still in order, so a few changes to a long table cost one pass, and no full sort.
template <typename Entry, typename Order>
void mergeTouched(std::vector<Entry*>& rows, const std::vector<Entry*>& touched, Order order) {
    std::vector<Entry*> moved;
    for (Entry* entry : touched) {
        if (entry->position >= 0 && std::exchange(rows[entry->position], nullptr) != nullptr) {
            moved.push_back(entry);
        }
    }
    std::erase(rows, nullptr);
    std::stable_sort(moved.begin(), moved.end(), order);
    std::vector<Entry*> merged(rows.size() + moved.size());
    std::merge(rows.begin(), rows.end(), moved.begin(), moved.end(), merged.begin(), order);
    rows = std::move(merged);
}

} // namespace

TableModel::TableModel(QList<Column> columns, const Clock& clock)
    : columns_(std::move(columns)), clock_(clock) {
    judge_.callOnTimeout([this] { judge(rowsPerTurn); });
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(shown_.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : int(columns_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Entry& entry = *shown_[index.row()];
    if (entry.isHeading()) {
        const bool isText = role == Qt::DisplayRole || role == Qt::AccessibleTextRole;
        return isText && index.column() == 0 ? headingAt(index.row()) : QVariant();
    }
    switch (role) {
    case keyRole:
        return entry.key;
    case cellRole:
        return QVariant::fromValue(cellAt(entry, index.column()));
    case Qt::DisplayRole:
        return cellAt(entry, index.column()).text;
    case Qt::AccessibleTextRole: {
        const Cell cell = cellAt(entry, index.column());
        return dotted({cell.text, cell.detail});
    }
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? columns_.value(section).title
                                                                    : QVariant();
}

Qt::ItemFlags TableModel::flags(const QModelIndex& index) const {
    const bool exists = index.isValid() && !shown_[index.row()]->gone && !shown_[index.row()]->isHeading();
    return exists ? QAbstractTableModel::flags(index) : Qt::NoItemFlags;
}

qsizetype TableModel::total() const {
    return std::ssize(entries_) - (isUnsettled_ ? std::ranges::count_if(shown_, &Entry::gone) : 0);
}

qsizetype TableModel::matching() const {
    return std::ranges::count_if(shown_,
                                 [](const Entry* entry) { return entry->wanted && !entry->isHeading(); });
}

QString TableModel::headingAt(int row) const {
    const Entry& entry = *shown_[row];
    return entry.isHeading()
               ? dotted({entry.key.isEmpty() ? "Others" : oneLine(entry.key), numberText(entry.members)})
               : QString();
}

QString TableModel::nameAt(int row) const {
    return shown_[row]->isHeading() ? shown_[row]->key : nameOfEntry(*shown_[row]);
}

void TableModel::sort(int column, Qt::SortOrder order) {
    sortColumn_ = std::clamp(column, 0, columnCount() - 1);
    sortOrder_ = order;
    disordered_ = true;
    refilter();
}

QModelIndex TableModel::indexOf(const QString& key, int column) const {
    const auto found = entries_.find(key);
    return found == entries_.end() || found->second->gone ? QModelIndex()
                                                          : index(found->second->position, column);
}

void TableModel::setSearch(const QString& words) {
    search_ = words.split(' ', Qt::SkipEmptyParts);
    refilter();
}

void TableModel::setGrouped(bool isGrouped) {
    isGrouped_ = isGrouped;
    refilter();
}

void TableModel::setHeld(bool isHeld) {
    isHeld_ = isHeld;
    if (!isHeld && std::exchange(isUnsettled_, false)) {
        touched_.insert(touched_.end(), shown_.begin(), shown_.end());
        disordered_ = true;
        commit();
    }
}

void TableModel::touch(Entry& entry) {
    const bool wanted = !entry.gone && acceptsAt(entry) && matchesSearch(entry);
    if (wanted) {
        SortKey key = sortKeyAt(entry, sortColumn_);
        disordered_ |= key.number != entry.sortKey.number || key.text != entry.sortKey.text;
        entry.sortKey = std::move(key);
    }
    disordered_ |= wanted != entry.wanted;
    entry.wanted = wanted;
    touched_.push_back(&entry);
    regroup(entry);
}

void TableModel::regroup(Entry& entry) {
    Entry* heading = nullptr;
    if (isGrouped_ && entry.wanted) {
        const QString group = groupAt(entry);
        heading = &headings_[group];
        heading->key = group;
        heading->heading = heading;
    }
    Entry* former = std::exchange(entry.heading, heading);
    for (const auto& [changed, step] : {std::pair(former, -1), std::pair(heading, 1)}) {
        if (changed != nullptr && former != heading) {
            changed->members += step;
            changed->wanted = changed->members > 0;
            touched_.push_back(changed);
            disordered_ = true;
        }
    }
}

void TableModel::drop(Entry& entry) {
    entry.gone = true;
    touch(entry);
}

void TableModel::refilter() {
    judge_.stop();
    unjudged_.clear();
    for (const auto& [key, entry] : entries_) {
        unjudged_.push_back(entry.get());
    }
    judge(rowsPerTurn);
}

void TableModel::judge(size_t most) {
    // The last rows leave the sorting to a turn of its own.
    const bool isLastTurn = unjudged_.empty() || (!isRefiltering() && unjudged_.size() <= most);
    for (; most > 0 && !unjudged_.empty(); --most) {
        touch(*unjudged_.back());
        unjudged_.pop_back();
    }
    isLastTurn ? judge_.stop() : judge_.start();
    commit();
}

void TableModel::finishRefiltering() {
    if (isRefiltering()) {
        judge_.stop();
        judge(unjudged_.size());
    }
}

void TableModel::commit() {
    if (isRefiltering()) {
        return;
    }
    if (std::exchange(disordered_, false)) {
        appendNewcomers();
        settle();
    }
    QStringList gone;
    int first = rowCount();
    int last = -1;
    for (const Entry* entry : std::exchange(touched_, {})) {
        if (entry->gone && entry->position < 0) {
            gone.append(entry->key);
        } else if (entry->position >= 0) {
            first = std::min(first, entry->position);
            last = std::max(last, entry->position);
        }
    }
    for (const QString& key : gone) {
        entries_.erase(key);
    }
    if (first <= last) {
        Q_EMIT dataChanged(index(first, 0), index(last, columnCount() - 1));
    }
    Q_EMIT updated();
}

void TableModel::settle() {
    if (!isHeld_) {
        reorder();
        removeUnwanted();
        return;
    }
    isUnsettled_ = !std::ranges::all_of(shown_, &Entry::wanted) ||
                   !std::ranges::is_sorted(shown_, std::bind_front(&TableModel::before, this));
}

bool TableModel::matchesSearch(const Entry& entry) const {
    const QString text = search_.isEmpty() ? QString() : searchTextAt(entry);
    return std::ranges::all_of(search_,
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

bool TableModel::before(const Entry* left, const Entry* right) const {
    if (!left->wanted || !right->wanted) {
        return left->wanted;
    }
    if (left->heading != right->heading) {
        const QString& first = left->heading->key;
        const QString& second = right->heading->key;
        return first.isEmpty() || second.isEmpty() ? second.isEmpty() : first < second;
    }
    if (left->isHeading() != right->isHeading()) {
        return left->isHeading();
    }
    const bool ascending = sortOrder_ == Qt::AscendingOrder;
    if (left->sortKey.number != right->sortKey.number) {
        return (left->sortKey.number < right->sortKey.number) == ascending;
    }
    const int order = unitsOf(left->sortKey.text).compare(unitsOf(right->sortKey.text));
    return order != 0 ? (order < 0) == ascending : unitsOf(left->key) < unitsOf(right->key);
}

void TableModel::appendNewcomers() {
    std::vector<Entry*> newcomers;
    for (Entry* entry : touched_) {
        if (entry->wanted && entry->position < 0) {
            entry->position = rowCount() + int(newcomers.size());
            newcomers.push_back(entry);
        }
    }
    if (isHeld_) {
        std::ranges::sort(newcomers, std::bind_front(&TableModel::before, this));
        for (int position = rowCount(); Entry * entry : newcomers) {
            entry->position = position++;
        }
    }
    if (!newcomers.empty()) {
        beginInsertRows({}, newcomers.front()->position, newcomers.back()->position);
        shown_.insert(shown_.end(), newcomers.begin(), newcomers.end());
        endInsertRows();
    }
}

/// Unwanted rows go to the end, where one removal takes them all.
void TableModel::reorder() {
    const auto order = [this](const Entry* left, const Entry* right) { return before(left, right); };
    if (std::ranges::is_sorted(shown_, order)) {
        return;
    }
    Q_EMIT layoutAboutToBeChanged({}, VerticalSortHint);
    const std::vector<Entry*> old = shown_;
    mergeTouched(shown_, touched_, order);
    for (int position = 0; Entry * entry : shown_) {
        entry->position = position++;
    }
    const QModelIndexList from = persistentIndexList();
    QModelIndexList to;
    for (const QModelIndex& place : from) {
        to.append(index(old[place.row()]->position, place.column()));
    }
    changePersistentIndexList(from, to);
    Q_EMIT layoutChanged({}, VerticalSortHint);
}

void TableModel::removeUnwanted() {
    const auto first = std::ranges::partition_point(shown_, &Entry::wanted);
    if (first != shown_.end()) {
        beginRemoveRows({}, (*first)->position, rowCount() - 1);
        std::for_each(first, shown_.end(), [](Entry* entry) { entry->position = -1; });
        shown_.erase(first, shown_.end());
        endRemoveRows();
    }
}

} // namespace solocron::ui
