#include "base/error.h"
#include "run/runner.h"

#include <QDir>
#include <QStandardPaths>

namespace solocron::run {

QString helperProgram(const QString& name) {
    // A program that embeds a node may have no QCoreApplication to ask.
    const QString beside = QFileInfo(QFile::symLinkTarget("/proc/self/exe")).path();
    QStringList folders{qEnvironmentVariable("SOLOCRON_HELPER_DIR"), beside, beside + "/../bin",
                        SOLOCRON_INSTALLED_BIN};
    folders += qEnvironmentVariable("PATH").split(':');
    folders.removeAll(QString());
    const QString path = QStandardPaths::findExecutable(name, folders);
    if (path.isEmpty()) {
        throw Error(QString("cannot find the program %1: install it beside this one, or name its folder in "
                            "SOLOCRON_HELPER_DIR")
                        .arg(name));
    }
    return path;
}

} // namespace solocron::run
