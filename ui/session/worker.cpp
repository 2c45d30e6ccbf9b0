#include "ui/session/worker.h"

#include "base/thread.h"

#include <unistd.h>

namespace solocron::ui {

Worker::Worker(const client::Connection& connection) {
    context_->moveToThread(&thread_);
    connect(&thread_, &QThread::finished, context_, [this] { watcher_.reset(); }, Qt::DirectConnection);
    connect(&thread_, &QThread::finished, context_, &QObject::deleteLater);
    QMetaObject::invokeMethod(context_, [this, connection] { startWatching(connection); });
    // With the cores busy, painting goes before reading. On Linux, nice() is for one thread.
    connect(
        &thread_, &QThread::started, context_, [] { [[maybe_unused]] const int level = nice(5); },
        Qt::DirectConnection);
    thread_.setObjectName("redis");
    thread_.start();
}

Worker::~Worker() {
    quitAndJoin(thread_);
}

void Worker::startWatching(const client::Connection& connection) {
    try {
        watcher_ = std::make_unique<client::Watcher>(connection);
        connect(watcher_.get(), &client::Watcher::updated, this, &Worker::updated);
        connect(watcher_.get(), &client::Watcher::linkChanged, this, &Worker::linkChanged);
    } catch (const Error& error) {
        const client::LinkStatus link{.state = client::LinkStatus::State::Disconnected,
                                      .problem = error.message()};
        deliver(this, [this, link] { Q_EMIT linkChanged(link); });
    }
}

void Worker::setWatchPatterns(const QList<client::WatchPattern>& patterns) {
    withWatcher([patterns](client::Watcher& watcher) { watcher.setWatchPatterns(patterns); });
}

void Worker::withWatcher(std::function<void(client::Watcher&)> work) {
    QMetaObject::invokeMethod(context_, [this, work = std::move(work)] {
        if (watcher_) {
            work(*watcher_);
        }
    });
}

void Worker::deliver(const QPointer<QObject>& receiver, std::function<void()> work) {
    QMetaObject::invokeMethod(this, [receiver, work = std::move(work)] {
        if (receiver) {
            work();
        }
    });
}

} // namespace solocron::ui
