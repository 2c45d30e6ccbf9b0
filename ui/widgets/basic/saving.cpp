#include "ui/widgets/basic/saving.h"

#include <QFileDialog>
#include <QSaveFile>

namespace solocron::ui {

void saveAs(QWidget* parent, const QString& title, const QString& fileName, const QByteArray& bytes,
            std::function<void(const QString& problem)> done) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(fileName);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, parent, [bytes, done = std::move(done)](const QString& path) {
            QSaveFile file(path);
            const bool saved = file.open(QIODevice::WriteOnly) && file.write(bytes) >= 0 && file.commit();
            done(saved ? QString() : "Cannot write " + path + ": " + file.errorString() + '.');
        });
    dialog->open();
}

} // namespace solocron::ui
