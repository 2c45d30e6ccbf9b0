#pragma once

#include "job/setting.h"

namespace solocron {

// The job keys whose value is a table. Each throws KeyError; with `tolerant`, not for an unknown key.

HttpSpec readHttp(const Setting& table, bool tolerant);
LockSpec readLock(const Setting& table, bool tolerant);
NotifySpec readNotify(const Setting& table, bool tolerant);

} // namespace solocron
