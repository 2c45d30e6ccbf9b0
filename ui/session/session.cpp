#include "ui/session/session.h"

#include <QCryptographicHash>
#include <QSettings>

namespace solocron::ui {
namespace {

QList<client::WatchPattern> readPatterns(const QString& key) {
    QList<client::WatchPattern> patterns;
    for (const QString& stored : QSettings().value(key).toStringList()) {
        const QString db = stored.section(' ', 0, 0);
        patterns.append({stored.section(' ', 1), db == "-" ? std::nullopt : std::optional(db.toInt())});
    }
    return patterns;
}

void writePatterns(const QString& key, const QList<client::WatchPattern>& patterns) {
    QStringList stored;
    for (const client::WatchPattern& pattern : patterns) {
        stored.append((pattern.db ? QString::number(*pattern.db) : "-") + ' ' + pattern.glob);
    }
    QSettings().setValue(key, stored);
}

} // namespace

Session::Session() {
    connect(&taker_, &QTimer::timeout, this, &Session::applyNext);
    ticker_.setTimerType(Qt::PreciseTimer);
    connect(&ticker_, &QTimer::timeout, this, &Session::tick);
}

Session::~Session() = default;

void Session::open(const Target& target) {
    close();
    target_ = target;
    patterns_ = QSettings().contains(patternsKey()) ? readPatterns(patternsKey()) : target.watchPatterns;
    worker_ = std::make_unique<Worker>(target.connection);
    connect(worker_.get(), &Worker::updated, this, [this](const client::Update& update) {
        waiting_.append(update);
        taker_.start();
    });
    connect(worker_.get(), &Worker::linkChanged, this, &Session::setLink);
    worker_->setWatchPatterns(patterns_);
    Q_EMIT targetChanged();
    Q_EMIT changed();
    tick();
}

void Session::close() {
    worker_.reset();
    ticker_.stop();
    taker_.stop();
    waiting_.clear();
    target_ = {};
    link_ = {};
    health_ = {};
    undeliveredAlerts_.clear();
    namespacePause_.reset();
    patterns_.clear();
    locksProblem_.clear();
    hasRead_ = loaded_ = false;
    jobs_.forgetRecentRuns();
    index_.reset(0);
    jobs_.replace({});
    nodes_.replace({});
    locks_.clear();
    events_.replace({});
    Q_EMIT targetChanged();
    Q_EMIT changed();
}

bool Session::needsAttention() const {
    return loaded_ && link_.hasData && (namespacePause_ || verdictOn(health_).look.tone == Tone::Bad);
}

QString Session::readOnlyReason() const {
    if (target_.readOnly) {
        return "This connection was opened read-only.";
    }
    return link_.access.canOperate ? QString() : link_.access.reason;
}

QString Session::refusal() const {
    return isConnected() ? readOnlyReason() : "Redis is not connected.";
}

void Session::setWatchPatterns(const QList<client::WatchPattern>& patterns) {
    if (std::exchange(patterns_, patterns).size() > patterns.size()) {
        locks_.forgetForeignKeys();
    }
    if (!target_.companion) {
        writePatterns(patternsKey(), patterns);
    }
    worker_->setWatchPatterns(patterns);
    Q_EMIT changed();
}

QString Session::patternsKey() const {
    const QByteArray url = target_.connection.redis.displayUrl().toUtf8();
    return "watch/" + QCryptographicHash::hash(url, QCryptographicHash::Sha1).toHex();
}

void Session::loadRecentRuns(QStringList jobs) {
    jobs.removeIf([this](const QString& job) { return !isConnected() || !jobs_.keepRecentRuns(job); });
    if (jobs.isEmpty()) {
        return;
    }
    ask(
        this,
        [jobs](client::Console& console) { return console.recentRuns(jobs, JobsModel::recentRunCount); },
        [this](const QHash<QString, std::vector<Run>>& recent) {
            for (const std::vector<Run>& runs : recent) {
                jobs_.addRecentRuns(runs);
            }
        },
        [this](const QString&) { jobs_.forgetRecentRuns(); });
}

void Session::applyNext() {
    client::Update update = waiting_.takeFirst();
    if (waiting_.isEmpty()) {
        taker_.stop();
    }
    apply(std::move(update));
}

void Session::apply(client::Update update) {
    clock_.set(update.clock.now(), BootClock::now());
    if (!isConnected()) {
        clock_.stop();
    }
    Q_EMIT updateArrived(update);
    // Only now is the URL known to be sound.
    if (!std::exchange(hasRead_, true)) {
        index_.reset(target_.connection.redis.database());
    }
    loaded_ |= !update.loading;
    namespacePause_ = update.namespacePause;
    index_.take(jobs_, update.jobs, update.removedJobs);
    jobs_.merge(std::move(update.jobs), update.removedJobs);
    jobs_.addRecentRuns(update.runs);
    events_.add(update.events);
    if (update.nodes) {
        nodes_.replace(*update.nodes);
    }
    if (update.locks) {
        locksProblem_ = update.locksProblem;
        locks_.setLocks(*update.locks);
    }
    health_ = healthOf(index_, nodes_);
    undeliveredAlerts_ = update.undeliveredAlerts.value_or(undeliveredAlerts_);
    health_.undeliveredAlerts = int(undeliveredAlerts_.size());
    if (update.runsStale) {
        jobs_.forgetRecentRuns();
        Q_EMIT stale();
    }
    Q_EMIT changed();
}

void Session::setLink(const client::LinkStatus& link) {
    const bool wasConnected = isConnected();
    link_ = link;
    if (!isConnected()) {
        clock_.stop();
    } else if (!wasConnected) {
        Q_EMIT stale();
    }
    Q_EMIT changed();
}

/// Just after each whole second, which is when countdowns to firings change.
void Session::tick() {
    const Duration intoSecond = clock_.now().time_since_epoch() % 1s;
    ticker_.start(isConnected() ? 1s - intoSecond + 5ms : 1s);
    Q_EMIT ticked();
}

} // namespace solocron::ui
