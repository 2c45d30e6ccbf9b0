#include "ui/support/driving.h"

#include "support/main/paths.h"
#include "ui/theme/theme.h"

#include <QDialog>
#include <QLineEdit>
#include <QTemporaryDir>

namespace solocron::test {

void isolateFromDesktop() {
    static const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_STATE_HOME", "XDG_CACHE_HOME",
                             "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(name, home.path().toUtf8());
    }
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR"}) {
        qunsetenv(name);
    }
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("PATH", programPath({}).toUtf8() + ':' + qgetenv("PATH"));
}

std::unique_ptr<QCoreApplication> isolatedApplication(int& argc, char** argv) {
    isolateFromDesktop();
    auto application = std::make_unique<QApplication>(argc, argv);
    QApplication::setOrganizationName("solocron");
    QApplication::setQuitOnLastWindowClosed(false);
    ui::applyChosenScheme();
    ui::applyStyleSheet();
    return application;
}

void waitFor(const QString& what, const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, patienceMs)) {
        throw Error("gave up waiting for " + what);
    }
}

void click(QWidget& widget) {
    waitFor(widget.objectName() + " to be enabled", [&] { return widget.isEnabled(); });
    // A check box in a form is wider than the part of it that takes clicks.
    QTest::mouseClick(&widget, Qt::LeftButton, {}, {std::min(10, widget.width() / 2), widget.height() / 2});
}

void click(const QWidget& parent, const QString& name) {
    click(shown(parent, name));
}

void typeInto(const QWidget& parent, const QString& name, const QString& text) {
    QWidget& field = shown(parent, name);
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&field, Qt::Key_Delete);
    QTest::keyClicks(&field, text);
}

void clickRow(ui::Table& table, const QString& key, Qt::KeyboardModifiers modifiers) {
    const auto& model = *static_cast<const ui::TableModel*>(table.model());
    waitFor("the row " + key, [&] { return model.indexOf(key).isValid(); });
    table.scrollTo(model.indexOf(key));
    QTest::mouseClick(table.viewport(), Qt::LeftButton, modifiers,
                      table.visualRect(model.indexOf(key)).center());
}

void pointAt(ui::Table& table, const QString& key) {
    const QPoint point = table.visualRect(static_cast<ui::TableModel*>(table.model())->indexOf(key)).center();
    QMouseEvent move(QEvent::MouseMove, point, table.viewport()->mapToGlobal(point), {}, {}, {});
    QCoreApplication::sendEvent(table.viewport(), &move);
}

void pointAway(ui::Table& table) {
    QEvent leave(QEvent::Leave);
    QCoreApplication::sendEvent(table.viewport(), &leave);
}

void chooseFile(const QWidget& parent, const QString& path) {
    auto& field = shown<QLineEdit>(parent, "fileNameEdit");
    field.setText(path);
    static_cast<QDialog*>(field.window())->accept();
}

ui::Cell cellOf(const ui::Table& table, const QString& key, int column) {
    return static_cast<const ui::TableModel*>(table.model())
        ->indexOf(key, column)
        .data(ui::cellRole)
        .value<ui::Cell>();
}

QStringList keysOf(const QAbstractItemModel& model) {
    QStringList keys;
    for (int row = 0; row < model.rowCount(); ++row) {
        keys.append(model.index(row, 0).data(ui::keyRole).toString());
    }
    return keys;
}

QString fileText(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

} // namespace solocron::test
