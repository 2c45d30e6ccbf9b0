#pragma once

#include "job/keys/key_columns.h"

namespace solocron {

/// The keys of one target in `notify`.
MemberKeys notifyKeys();

/// A job's `notify`: one target, or a list. Throws KeyError.
void readNotify(const Setting& notify, Draft& draft);
/// The targets that the table [cluster] names, with the defaults filled in. Throws KeyError.
QList<NotifySpec> readClusterKeys(const QJsonValue& table);

/// Whether it is a bare address in ASCII, which is safe in an SMTP command and in a header.
bool isMailAddress(const QString& text);

/// Whether `notify`, as written and valid, lists the event in an `on`.
bool namesEvent(const QJsonValue& notify, const char* event);

/// Gives the default events to the targets that name none.
void completeNotify(Job& job);
/// Throws KeyError for a target that lacks a key, or has keys that cannot go together.
void checkNotify(const QList<NotifySpec>& targets);

} // namespace solocron
