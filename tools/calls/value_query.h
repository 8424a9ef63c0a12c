// SPDX-License-Identifier: Apache-2.0
// Choosing and grouping calls by an argument, the result or the label.
#ifndef CALLSPAN_TOOLS_CALLS_VALUE_QUERY_H_
#define CALLSPAN_TOOLS_CALLS_VALUE_QUERY_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/profile/profile.h"
#include "tools/stream/call_values.h"
#include "tools/stream/span.h"

namespace callspan {

// NAME or FUNCTION.NAME, where NAME is an argument's, `result` or `label`.
struct ValueName {
  static absl::StatusOr<ValueName> Parse(const std::string& text);
  std::string ToString() const { return function.empty() ? name : function + "." + name; }

  std::string function;
  std::string name;
};

struct ValueCondition {
  enum class Test { kEqual, kNotEqual, kLess, kAtMost, kGreater, kAtLeast, kContains };

  // Such as `size>=4096` or `key=user:1`.
  static absl::StatusOr<ValueCondition> Parse(const std::string& text);
  bool Holds(const CallValue& value) const;

  ValueName name;
  Test test;
  std::string operand;
  std::optional<long double> number;  // If the operand is one. It holds any 64-bit integer.
};

struct ValueQuery {
  bool empty() const { return conditions.empty() && !group_by; }

  std::vector<ValueCondition> conditions = {};  // All must hold.
  std::optional<ValueName> group_by = {};
};

// An error with the remedy if the query names a value that the recording lacks.
absl::Status CheckValueQuery(const Profile& profile, const ValueQuery& query);

// Applies a query to the spans of a stream, each as it closes.
class ValueMatcher {
 public:
  // With `whole_sessions`, an outermost span also has the values of the calls under it: a
  // condition holds if it does for any call, and the group is by the first call to have the value.
  ValueMatcher(const Profile& profile, const ValueQuery& query, bool whole_sessions)
      : profile_(profile),
        query_(query),
        whole_sessions_(whole_sessions),
        holds_(query.conditions.size()) {}

  void See(const Span& span);

  // A task has the values of all its parts. Remember each after it was seen; Recall then stands for
  // seeing the task.
  void Remember(const Span& part);
  void Recall(const Span& task);

  // Of the span that was seen last. A call that lacks the value to group by does not match, though
  // a session does.
  bool matches() const;
  const CallValue& group() const { return group_; }

 private:
  struct TaskValues {
    std::vector<bool> holds;
    CallValue group;
    uint64_t group_start_ns = 0;
  };

  std::optional<CallValue> Find(const ValueName& name, const Span& span,
                                const CallValues& values) const;

  const Profile& profile_;
  const ValueQuery& query_;
  const bool whole_sessions_;
  bool starts_anew_ = true;
  std::vector<bool> holds_;
  CallValue group_;
  uint64_t group_start_ns_ = 0;
  std::map<std::pair<uint32_t, uint64_t>, TaskValues> tasks_;  // By process and task.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_VALUE_QUERY_H_
