// SPDX-License-Identifier: Apache-2.0
#include "tools/report/lock_report.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/report/path_report.h"

namespace callspan {
namespace {

constexpr size_t kBriefLocks = 3;
constexpr size_t kBriefLockPaths = 5;

template <typename Item>
std::span<const Item> FirstOf(const std::vector<Item>& items, size_t limit) {
  return std::span(items).first(std::min(limit, items.size()));
}

std::string LockLineText(const LockPlace& place) {
  return place.line == 0 ? "-" : absl::StrCat(BaseName(place.file), ":", place.line);
}

std::string LockPathText(const Profile& profile, const LockPlace& place) {
  return place.path.empty() ? "(no recorded call)" : PathText(profile, place.path);
}

std::string LockTitle(const Profile& profile, const LockRow& row) {
  return profile.processes.size() > 1 ? absl::StrCat(row.lock->name, " (pid ", row.pid, ")")
                                      : row.lock->name;
}

std::string LockTableText(const Profile& profile, const std::vector<LockRow>& rows, size_t limit,
                          const TextStyle& style) {
  const bool conditions = rows.front().lock->is_condition();
  std::vector<Column> columns = {{"waited"}, {"longest"}, {conditions ? "waits" : "contended"}};
  if (!conditions) columns.insert(columns.end(), {{"acquisitions"}, {"kind", Align::kLeft}});
  columns.push_back({conditions ? "condition variable" : "lock", Align::kLeft});
  TextTable table(std::move(columns));
  for (const LockRow& row : FirstOf(rows, limit)) {
    const Lock& lock = *row.lock;
    const auto time = [&](uint64_t ns) { return lock.waits == 0 ? "-" : FormatDuration(ns); };
    std::vector<std::string> cells = {time(lock.wait_ns), time(lock.longest_wait_ns),
                                      FormatCount(lock.waits)};
    if (!conditions) {
      cells.insert(cells.end(), {FormatCount(lock.acquisitions),
                                 lock.address != 0 ? LockKindName(lock.kind) : "-"});
    }
    cells.push_back(LockTitle(profile, row));
    if (lock.open_waits != 0)
      absl::StrAppend(&cells.back(), " [", lock.open_waits, " still waiting]");
    table.AddRow(std::move(cells));
  }
  return table.Render(style) + MoreRowsNote(rows.size() - table.size(),
                                            conditions ? "condition variable" : "lock", style);
}

std::string LockUsesText(const Profile& profile, const LockRow& row, size_t limit,
                         const TextStyle& style) {
  const Lock& lock = *row.lock;
  TextTable table(
      {{"waited"}, {"times"}, {"as", Align::kLeft}, {"asked at", Align::kLeft}, PathColumn("in")});
  const auto add = [&](const std::vector<LockUse>& uses, const char* role) {
    for (const LockUse& use : FirstOf(uses, limit)) {
      table.AddRow({FormatDuration(use.wait_ns), use.waits != 0 ? FormatCount(use.waits) : "-",
                    role, LockLineText(use.place), LockPathText(profile, use.place)});
    }
  };
  add(lock.waiters, "waiter");
  add(lock.holders, "holder");
  const size_t hidden = lock.waiters.size() + lock.holders.size() - table.size();
  uint64_t unheld_ns = lock.wait_ns;
  for (const LockUse& use : lock.holders) unheld_ns = Excess(unheld_ns, use.wait_ns);
  constexpr uint64_t kNegligibleFraction = 20;
  if (!lock.is_condition() && unheld_ns > lock.wait_ns / kNegligibleFraction) {
    table.AddRow(
        {FormatDuration(unheld_ns), "-", "-", "-", "(no holder seen, as while waiters wake)"},
        Emphasis::kDim);
  }
  return absl::StrCat("\n", style.Bold(Printable(LockTitle(profile, row))), "\n",
                      table.Render(style), MoreRowsNote(hidden, "path", style));
}

std::string LockSectionText(const Profile& profile, const std::vector<LockRow>& rows, size_t limit,
                            size_t detailed, bool brief, const TextStyle& style) {
  std::string text = LockTableText(profile, rows, limit, style);
  for (const LockRow& row : FirstOf(rows, std::min(limit, detailed))) {
    if (!row.lock->waiters.empty() || !row.lock->holders.empty())
      text += LockUsesText(profile, row, brief ? kBriefLockPaths : limit, style);
  }
  return text;
}

void WriteLockPlace(const Profile& profile, const LockPlace& place, JsonWriter& json) {
  WritePath(profile, place.path, json);
  json.FieldIf(place.line != 0, "file", place.file).FieldIf(place.line != 0, "line", place.line);
}

void WriteLockUses(const Profile& profile, std::span<const LockUse> uses, JsonWriter& json) {
  json.BeginArray();
  for (const LockUse& use : uses) {
    WriteLockPlace(profile, use.place, json.BeginObject());
    json.Field("waits", use.waits).Field("wait_ns", use.wait_ns).EndObject();
  }
  json.EndArray();
}

void WriteLockRows(const Profile& profile, std::span<const LockRow> rows, size_t path_limit,
                   JsonWriter& json) {
  json.BeginArray();
  for (const LockRow& row : rows) {
    const Lock& lock = *row.lock;
    json.BeginObject().Field("name", lock.name).Field("pid", row.pid);
    json.FieldIf(lock.address != 0, "kind", LockKindName(lock.kind));
    json.FieldIf(lock.address != 0, "address", absl::StrCat("0x", absl::Hex(lock.address)));
    if (!lock.is_condition()) json.Field("acquisitions", lock.acquisitions);
    json.Field(lock.is_condition() ? "waits" : "contended", lock.waits);
    json.Field("still_waiting", lock.open_waits).Field("wait_ns", lock.wait_ns);
    json.Field("longest_wait_ns", lock.longest_wait_ns);
    WriteLockUses(profile, FirstOf(lock.waiters, path_limit), json.Key("waiters"));
    if (!lock.is_condition())
      WriteLockUses(profile, FirstOf(lock.holders, path_limit), json.Key("holders"));
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace

std::string LocksText(const Profile& profile, const LockRows& rows, size_t limit, bool brief,
                      const TextStyle& style) {
  constexpr size_t kBriefRows = 10;
  if (brief) limit = std::min(limit, kBriefRows);
  const auto contended =
      static_cast<size_t>(std::ranges::count_if(rows.locks, [](const LockRow& row) {
        return row.lock->wait_ns != 0 || row.lock->waits != 0;
      }));
  std::string text = "No lock was taken.\n";
  if (!rows.locks.empty()) {
    // Contended locks rank first, and a server may have thousands of others.
    const size_t shown = brief && contended != 0 ? std::min(limit, contended) : limit;
    text = (contended == 0 ? "No thread waited for a lock.\n\n" : "") +
           LockSectionText(profile, rows.locks, shown, brief ? kBriefLocks : limit, brief, style);
  }
  if (!rows.conditions.empty()) {
    text += "\nWaiting on a condition variable is not contention:\n" +
            LockSectionText(profile, rows.conditions, limit, brief ? 0 : limit, brief, style);
  }
  return text;
}

void WriteLocks(const Profile& profile, const LockRows& rows, size_t limit, size_t path_limit,
                JsonWriter& json) {
  WriteLockRows(profile, FirstOf(rows.locks, limit), path_limit, json.Key("locks"));
  WriteLockRows(profile, FirstOf(rows.conditions, limit), path_limit, json.Key("conditions"));
}

std::string AwaitedLocksText(const Profile& profile, const std::vector<AwaitedLock>& locks,
                             bool brief, const TextStyle& style) {
  std::string text;
  const std::span shown = FirstOf(locks, brief ? kBriefLocks : kNoLimit);
  for (const AwaitedLock& lock : shown) {
    const bool is_condition = lock.kind == format::LockKind::kCondition;
    absl::StrAppend(&text, "\nIt ", lock.still_waiting ? "has waited " : "waited ",
                    FormatDuration(lock.wait_ns),
                    is_condition ? " on the condition variable " : " for the lock ",
                    style.Bold(Printable(lock.name)));
    if (lock.waits > 1) absl::StrAppend(&text, " (", FormatCount(lock.waits, "wait"), ")");
    if (lock.holders.empty()) {
      text += is_condition ? ", which is not contention.\n" : ", whose holder was not seen.\n";
      continue;
    }
    TextTable table({{"thread"}, {"for"}, {"asked at", Align::kLeft}, PathColumn("in")});
    for (const BlamedHolder& holder : FirstOf(lock.holders, brief ? kBriefLockPaths : kNoLimit)) {
      table.AddRow({std::to_string(holder.tid), FormatDuration(holder.wait_ns),
                    LockLineText(holder.place), LockPathText(profile, holder.place)});
    }
    text += ", held by:\n" + table.Render(style) +
            MoreRowsNote(lock.holders.size() - table.size(), "holder", style);
  }
  return text + MoreRowsNote(locks.size() - shown.size(), "lock", style);
}

void WriteAwaitedLocks(const Profile& profile, const std::vector<AwaitedLock>& locks,
                       JsonWriter& json) {
  json.Key("locks");
  if (!HasLocks(profile)) {
    json.Null();
    return;
  }
  json.BeginArray();
  for (const AwaitedLock& lock : locks) {
    json.BeginObject().Field("name", lock.name).Field("kind", LockKindName(lock.kind));
    json.Field("waits", lock.waits).Field("wait_ns", lock.wait_ns);
    json.Field("still_waiting", lock.still_waiting).Key("holders").BeginArray();
    for (const BlamedHolder& holder : lock.holders) {
      WriteLockPlace(profile, holder.place, json.BeginObject().Field("thread", holder.tid));
      json.Field("wait_ns", holder.wait_ns).EndObject();
    }
    json.EndArray().EndObject();
  }
  json.EndArray();
}

}  // namespace callspan
