#pragma once

#include <QByteArray>

#include <optional>

/// The small text files of /proc and of a cgroup.
namespace solocron::run {

/// The first 4 KiB. Empty if the file cannot be read.
QByteArray readKernelText(const QByteArray& path);

/// False, with errno set, if the kernel refuses it.
bool writeKernelText(const QByteArray& path, const QByteArray& text);

/// The number that follows `label` at the start of a line.
std::optional<qint64> numberAfter(const QByteArray& text, const QByteArray& label);

} // namespace solocron::run
