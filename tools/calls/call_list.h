// SPDX-License-Identifier: Apache-2.0
// Single calls and sessions in a chosen order, with the spread of their times. One pass over the
// timeline, in memory that grows with the limit and not with the number of calls.
#ifndef CALLSPAN_TOOLS_CALLS_CALL_LIST_H_
#define CALLSPAN_TOOLS_CALLS_CALL_LIST_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/calls/time_distribution.h"
#include "tools/calls/value_groups.h"
#include "tools/calls/value_query.h"
#include "tools/profile/named.h"
#include "tools/profile/profile.h"
#include "tools/stream/spans.h"

namespace callspan {

// A span that has closed, copied so that it outlives the stream.
struct Call {
  Call() = default;
  Call(const Span& span, uint32_t thread);

  uint64_t cpu_ns() const { return wall_ns - wait_ns - queued_ns; }
  uint64_t blocked_ns() const { return wait_ns - std::min(wait_ns, preempted_ns); }

  CallId id;
  FunctionId function = kNoFunction;
  uint32_t thread = 0;  // An index into Profile::threads.
  uint32_t tid = 0;
  uint8_t flags = 0;  // SpanFlags.
  uint64_t start_ns = 0;
  uint64_t wall_ns = 0;
  uint64_t self_wall_ns = 0;
  uint64_t wait_ns = 0;
  uint64_t preempted_ns = 0;
  uint64_t queued_ns = 0;
  uint64_t calls_under = 0;
  uint64_t task = 0;  // As in the Span.
  std::string label;  // Any bytes.
  CallValues values;
};

uint32_t PidOf(const Profile& profile, const Call& call);

// Whether both its start and its end were seen. Only such calls count in percentiles.
inline bool IsWhole(uint8_t span_flags) {
  return (span_flags & (kSpanResumed | kSpanUnclosed | kSpanStartClipped | kSpanEndClipped)) == 0;
}

// An order by an amount puts the largest first. The others, from kStart on, are ascending.
enum class CallOrder {
  kWall,
  kSelf,
  kCpu,
  kWait,
  kBlocked,
  kPreempted,
  kQueued,
  kCalls,
  kStart,
  kId,
  kPid,
  kThread,
  kName
};

inline constexpr Named<CallOrder> kCallOrderNames[] = {
    {"wall", CallOrder::kWall},       {"self", CallOrder::kSelf},
    {"cpu", CallOrder::kCpu},         {"wait", CallOrder::kWait},
    {"blocked", CallOrder::kBlocked}, {"preempted", CallOrder::kPreempted},
    {"queued", CallOrder::kQueued},   {"calls", CallOrder::kCalls},
    {"start", CallOrder::kStart},     {"id", CallOrder::kId},
    {"pid", CallOrder::kPid},         {"thread", CallOrder::kThread},
    {"function", CallOrder::kName},   {"name", CallOrder::kName},
};

// Whether the profile has the figure.
bool CanOrderBy(const Figures& has, CallOrder order);

struct CallQuery {
  std::vector<bool> functions = {};  // By FunctionId; empty for all.
  uint8_t flags = 0;                 // If any, only calls that have one of these SpanFlags.
  size_t limit = SIZE_MAX;
  bool all_threads = true;  // False if the profile was loaded with a choice of threads.
  // Only this one of Profile::threads, which needs a profile that is split by thread.
  std::optional<uint32_t> thread = {};
  CallOrder order = CallOrder::kWall;  // Among equals, the slowest comes first.
  ValueQuery values = {};
};

struct FunctionTimes {
  FunctionId function = kNoFunction;
  uint64_t calls = 0;  // By the totals; the timeline may have fewer.
  TimeDistribution times = {};
  // The times are only of calls that were kept for being slow, so they have no percentiles.
  bool only_slow = false;
};

struct CallList {
  uint32_t group = 0;  // Of the query's thread.
  CallOrder order = CallOrder::kWall;
  std::vector<Call> calls;  // In that order, up to the limit.
  uint64_t found = 0;       // On the timeline, whatever the limit.
  uint64_t unclosed = 0;    // Among those found.
  uint64_t thrown = 0;
  std::vector<FunctionTimes> functions;  // By falling maximum.
  TimeDistribution times;                // Of all those functions.
  std::string grouped_by;                // Empty unless the query has groups.
  std::vector<ValueGroup> value_groups;  // Of the whole calls, by falling maximum.
  bool groups_only_slow = false;         // As FunctionTimes::only_slow.
};

// Needs a timeline. The times are of the calls on it.
absl::StatusOr<CallList> ListCalls(Profile& profile, const CallQuery& query);

// Whether the recording, or the view of it, has roots.
bool HasSessions(const Profile& profile);
// An error with the remedy unless it has roots whose runs were timed.
absl::Status RequireSessions(const Profile& profile);

// Without a timeline no calls are listed. The times cover every finished session, kept or not.
// It is an error, with the remedy, if there are no roots or none of them ran.
absl::StatusOr<CallList> ListSessions(Profile& profile, const CallQuery& query);

// The place in Profile::threads of the thread that would have this call.
absl::StatusOr<uint32_t> ThreadOfCall(const Profile& profile, const CallId& id);
absl::Status UnknownCallError(const CallId& id);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_CALL_LIST_H_
