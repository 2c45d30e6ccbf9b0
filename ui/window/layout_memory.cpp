#include "ui/window/layout_memory.h"

#include "ui/window/dashboard.h"

#include <QHeaderView>
#include <QScreen>
#include <QSettings>
#include <QSplitter>

namespace solocron::ui {

void saveLayout(const QWidget& window, const Dashboard& dashboard) {
    QSettings settings;
    settings.beginGroup("layout");
    settings.setValue("geometry", window.saveGeometry());
    settings.setValue("page", dashboard.pageIndex());
    for (const QSplitter* splitter : dashboard.findChildren<QSplitter*>()) {
        settings.setValue(splitter->objectName(), splitter->saveState());
    }
    for (const Table* table : dashboard.findChildren<Table*>()) {
        const QHeaderView* header = table->horizontalHeader();
        settings.setValue(table->objectName() + "/column", header->sortIndicatorSection());
        settings.setValue(table->objectName() + "/ascending",
                          header->sortIndicatorOrder() == Qt::AscendingOrder);
    }
}

void restoreLayout(QWidget& window, Dashboard& dashboard) {
    QSettings settings;
    settings.beginGroup("layout");
    if (!window.restoreGeometry(settings.value("geometry").toByteArray())) {
        window.resize(QSize(1280, 720).boundedTo(window.screen()->availableSize()));
    }
    dashboard.showPage(settings.value("page").toInt());
    for (QSplitter* splitter : dashboard.findChildren<QSplitter*>()) {
        splitter->restoreState(settings.value(splitter->objectName()).toByteArray());
    }
    for (Table* table : dashboard.findChildren<Table*>()) {
        if (const QVariant column = settings.value(table->objectName() + "/column"); column.isValid()) {
            const bool ascending = settings.value(table->objectName() + "/ascending").toBool();
            table->sortByColumn(column.toInt(), ascending ? Qt::AscendingOrder : Qt::DescendingOrder);
        }
    }
}

} // namespace solocron::ui
