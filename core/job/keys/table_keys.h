#pragma once

#include "job/keys/key_columns.h"

namespace solocron {

// The job keys whose value is a table.

MemberKeys httpKeys();
MemberKeys lockKeys();
MemberKeys groupKeys();

// Each throws KeyError; for a tolerant draft, not for an unknown member.

void readHttp(const Setting& table, Draft& draft);
void readLock(const Setting& table, Draft& draft);
void readGroup(const Setting& table, Draft& draft);
/// Has the row of each member read it into the draft.
void readMembers(const Setting& table, MemberKeys keys, Draft& draft);

TextMap readHeaders(const Setting& headers);
/// Refuses an empty list.
QList<Setting> someItems(const Setting& list);

} // namespace solocron
