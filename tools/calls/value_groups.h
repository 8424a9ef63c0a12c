// SPDX-License-Identifier: Apache-2.0
// The times of calls, kept apart by a value, in bounded memory.
#ifndef CALLSPAN_TOOLS_CALLS_VALUE_GROUPS_H_
#define CALLSPAN_TOOLS_CALLS_VALUE_GROUPS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/calls/time_distribution.h"
#include "tools/stream/call_values.h"
#include "tools/stream/span.h"

namespace callspan {

struct ValueGroup {
  CallValue value = {};  // Unknown for the calls that have none.
  bool is_rest = false;  // All the values for which there was no room.
  uint64_t wall_ns = 0;  // The sum.
  TimeDistribution times = {};
  CallId slowest_id = {};
};

class ValueGroups {
 public:
  static constexpr size_t kMostGroups = 20'000;

  // With too many values, the groups whose slowest call is quickest join the rest. A value that
  // comes again after that begins a new group.
  void Add(const CallValue& value, const Span& span);

  // By falling maximum.
  std::vector<ValueGroup> Take() &&;

 private:
  void MakeRoom();

  std::map<std::string, ValueGroup> groups_;  // By the value's text.
  ValueGroup rest_ = {.is_rest = true};
  uint64_t calls_ = 0;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_VALUE_GROUPS_H_
