#pragma once

#include <QList>

/// What /proc says that processes use.
namespace solocron::bench {

/// Of the processes and their children, living or reaped.
double cpuSeconds(const QList<qint64>& pids);

/// Busy and stolen time of the whole machine, which tells a disturbed run from a quiet one.
double machineCpuSeconds();

/// Each node's resident memory with its guard's, in MiB.
QList<double> residentMb(const QList<qint64>& nodes);

} // namespace solocron::bench
