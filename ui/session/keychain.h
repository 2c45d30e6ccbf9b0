#pragma once

#include <QObject>

#include <functional>

namespace solocron::ui {

/// Where passwords are kept. Answers come from the event loop, if the receiver still exists.
class Keychain {
public:
    /// `problem` is empty on success.
    using Answer = std::function<void(const QByteArray& secret, const QString& problem)>;

    virtual ~Keychain() = default;
    virtual void read(const QString& key, QObject* receiver, Answer answer) = 0;
    virtual void write(const QString& key, const QByteArray& secret, QObject* receiver, Answer answer) = 0;
    virtual void remove(const QString& key) = 0;
};

/// The desktop's keychain. Where there is none it fails, and never falls back on a file.
class SystemKeychain : public Keychain {
public:
    void read(const QString& key, QObject* receiver, Answer answer) override;
    void write(const QString& key, const QByteArray& secret, QObject* receiver, Answer answer) override;
    void remove(const QString& key) override;
};

} // namespace solocron::ui
