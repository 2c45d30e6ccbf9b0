#include "ui/window/layout_memory.h"

#include "ui/window/dashboard.h"

#include <QHeaderView>
#include <QScreen>
#include <QSettings>
#include <QSplitter>

namespace solocron::ui {
namespace {

/// Release 0.1 saved a sort for every table, chosen or not, and had a node's Definition column second.
void migrateLayout(QSettings& settings) {
    if (settings.contains("version")) {
        return;
    }
    settings.setValue("version", 2);
    const int column = settings.value("nodeJobs/column").toInt();
    if (column == 1) {
        settings.setValue("nodeJobs/column", int(NodeJobsModel::DefinitionColumn));
    } else if (column == 0 && settings.value("nodeJobs/ascending").toBool()) {
        settings.remove("nodeJobs");
    }
}

/// A sort is saved when it is chosen, so tables of one name share the last choice.
void rememberSort(Table& table) {
    const QString group = "layout/" + table.objectName();
    const QSettings settings;
    if (const QVariant column = settings.value(group + "/column");
        column.isValid() && table.isSortingEnabled()) {
        const bool ascending = settings.value(group + "/ascending").toBool();
        table.sortByColumn(column.toInt(), ascending ? Qt::AscendingOrder : Qt::DescendingOrder);
    }
    QObject::connect(table.horizontalHeader(), &QHeaderView::sortIndicatorChanged, &table,
                     [group](int column, Qt::SortOrder order) {
                         QSettings().setValue(group + "/column", column);
                         QSettings().setValue(group + "/ascending", order == Qt::AscendingOrder);
                     });
}

} // namespace

void saveLayout(const QWidget& window, const Dashboard& dashboard) {
    QSettings settings;
    settings.beginGroup("layout");
    settings.setValue("geometry", window.saveGeometry());
    settings.setValue("page", dashboard.pageIndex());
    for (const QSplitter* splitter : dashboard.findChildren<QSplitter*>()) {
        settings.setValue(splitter->objectName(), splitter->saveState());
    }
}

void restoreLayout(QWidget& window, Dashboard& dashboard) {
    QSettings settings;
    settings.beginGroup("layout");
    migrateLayout(settings);
    if (!window.restoreGeometry(settings.value("geometry").toByteArray())) {
        window.resize(1280, 720);
    }
    // Only the window manager knows how much room its frame needs.
    const QSize room = window.screen()->availableSize();
    if (window.width() > room.width() || window.height() > room.height()) {
        window.resize(window.size().boundedTo(room));
        window.setWindowState(Qt::WindowMaximized);
    }
    dashboard.showPage(settings.value("page").toInt());
    for (QSplitter* splitter : dashboard.findChildren<QSplitter*>()) {
        splitter->restoreState(settings.value(splitter->objectName()).toByteArray());
    }
    for (Table* table : dashboard.findChildren<Table*>()) {
        rememberSort(*table);
    }
}

} // namespace solocron::ui
