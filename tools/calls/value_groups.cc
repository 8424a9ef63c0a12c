// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/value_groups.h"

#include <algorithm>
#include <functional>

namespace callspan {
namespace {

// Over all groups: 32 MiB.
constexpr uint64_t kMostExactGroupedTimes = 4 << 20;

// Strings that print alike may differ in bytes that are no UTF-8.
std::string GroupKey(const CallValue& value) {
  return value.Plain() + (value.is_string ? '"' : ' ') + static_cast<char>(value.note);
}

}  // namespace

void ValueGroups::Add(const CallValue& value, const Span& span) {
  const std::string key = GroupKey(value);
  if (groups_.size() >= kMostGroups && !groups_.contains(key)) MakeRoom();
  const auto [entry, is_new] = groups_.try_emplace(key);
  ValueGroup& group = entry->second;
  if (is_new) group.value = value;
  if (is_new || span.wall_ns() > group.times.max_ns()) group.slowest_id = span.id;
  group.wall_ns += span.wall_ns();
  group.times.Add(span.wall_ns());
  if (++calls_ > kMostExactGroupedTimes) group.times.KeepBucketsOnly();
}

void ValueGroups::MakeRoom() {
  std::vector<decltype(groups_)::iterator> entries;
  for (auto entry = groups_.begin(); entry != groups_.end(); ++entry) entries.push_back(entry);
  std::ranges::stable_sort(entries, {}, [](auto entry) { return entry->second.times.max_ns(); });
  entries.resize(entries.size() / 2);
  for (const auto& entry : entries) {
    const ValueGroup& group = entry->second;
    if (group.times.max_ns() >= rest_.times.max_ns()) rest_.slowest_id = group.slowest_id;
    rest_.wall_ns += group.wall_ns;
    rest_.times.Add(group.times);
    groups_.erase(entry);
  }
}

std::vector<ValueGroup> ValueGroups::Take() && {
  std::vector<ValueGroup> rows;
  for (auto& [key, group] : groups_) rows.push_back(std::move(group));
  if (rest_.times.count() != 0) rows.push_back(std::move(rest_));
  std::ranges::stable_sort(rows, std::greater(),
                           [](const ValueGroup& row) { return row.times.max_ns(); });
  return rows;
}

}  // namespace callspan
