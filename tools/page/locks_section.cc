// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <span>
#include <vector>

#include "tools/locks/lock_rows.h"
#include "tools/page/columns.h"
#include "tools/page/sections.h"

namespace callspan::page {
namespace {

constexpr size_t kMaxLockUses = 200;

void WriteLockUses(const char* key, const std::vector<LockUse>& uses, JsonWriter& json) {
  const std::span kept = std::span(uses).first(std::min(uses.size(), kMaxLockUses));
  WriteObjects(json, key, kept, [&](const LockUse& use) {
    WriteColumn(json, "path", use.place.path, std::identity());
    json.Field("file", use.place.file).Field("line", use.place.line);
    json.Field("waits", use.waits).Field("waited", use.wait_ns);
  });
}

void WriteLockRows(const char* key, const std::vector<LockRow>& rows, JsonWriter& json) {
  WriteObjects(json, key, rows, [&](const LockRow& row) {
    const Lock& lock = *row.lock;
    json.Field("name", lock.name).Field("pid", row.pid);
    json.Field("kind", lock.address != 0 ? LockKindName(lock.kind) : "");
    json.Field("acquisitions", lock.acquisitions).Field("waits", lock.waits);
    json.Field("stillWaiting", lock.open_waits).Field("waited", lock.wait_ns);
    json.Field("longest", lock.longest_wait_ns);
    WriteLockUses("waiters", lock.waiters, json);
    WriteLockUses("holders", lock.holders, json);
  });
}

}  // namespace

std::string LocksSection(const Subject& subject) {
  if (!HasLocks(subject.profile)) return "";
  const LockRows rows = RankLocks(subject.profile);
  return SectionElement("locks", [&](JsonWriter& json) {
    WriteLockRows("locks", rows.locks, json);
    WriteLockRows("conditions", rows.conditions, json);
  });
}

}  // namespace callspan::page
