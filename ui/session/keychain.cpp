#include "ui/session/keychain.h"

#include <qt6keychain/keychain.h>

namespace solocron::ui {
namespace {

/// The job deletes itself when it has finished.
template <typename Job>
Job* keychainJob(const QString& key) {
    auto* job = new Job("Solocron");
    job->setKey(key);
    job->setInsecureFallback(false);
    return job;
}

QString problemOf(const QKeychain::Job& job) {
    return job.error() == QKeychain::NoError ? QString()
                                             : "The system keychain failed: " + job.errorString() + '.';
}

} // namespace

void SystemKeychain::read(const QString& key, QObject* receiver, Answer answer) {
    auto* job = keychainJob<QKeychain::ReadPasswordJob>(key);
    QObject::connect(job, &QKeychain::Job::finished, receiver,
                     [job, answer] { answer(job->binaryData(), problemOf(*job)); });
    job->start();
}

void SystemKeychain::write(const QString& key, const QByteArray& secret, QObject* receiver, Answer answer) {
    auto* job = keychainJob<QKeychain::WritePasswordJob>(key);
    job->setBinaryData(secret);
    QObject::connect(job, &QKeychain::Job::finished, receiver,
                     [job, answer] { answer({}, problemOf(*job)); });
    job->start();
}

void SystemKeychain::remove(const QString& key) {
    keychainJob<QKeychain::DeletePasswordJob>(key)->start();
}

} // namespace solocron::ui
