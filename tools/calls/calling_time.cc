// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/calling_time.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace callspan {
namespace {

// "Far more" is this many times as many.
constexpr double kLeastMultiple = 10;

struct MultipliedCallees {
  std::vector<std::pair<PathId, double>> extra_calls;
  double all_extra_calls = 0;
  double typical_calls = 0;
};

}  // namespace

PathCosts WithCallingTimeMoved(PathCosts actual, const PathCosts& typical,
                               const FoldedPaths& paths) {
  const auto usual = [&](PathId path) {
    return typical.contains(path) ? typical.at(path) : PathCost();
  };
  const auto multiplied = [&](PathId path) {
    return actual.at(path).calls >= kLeastMultiple * std::max(usual(path).calls, 1.0);
  };
  std::map<PathId, MultipliedCallees> by_caller;
  for (const auto& [path, cost] : actual) {
    const PathId caller = paths.parent(path);
    if (!multiplied(path) || !actual.contains(caller) || multiplied(caller)) continue;
    MultipliedCallees& callees = by_caller[caller];
    callees.extra_calls.emplace_back(path, cost.calls - usual(path).calls);
    callees.all_extra_calls += callees.extra_calls.back().second;
    callees.typical_calls += usual(path).calls;
  }
  for (const auto& [caller, callees] : by_caller) {
    PathCost& own = actual.at(caller);
    const double usual_cpu_ns = usual(caller).cpu_ns();
    const double cpu_ns =
        std::min(own.cpu_ns() - usual_cpu_ns,
                 usual_cpu_ns * callees.all_extra_calls / std::max(callees.typical_calls, 1.0));
    if (cpu_ns <= 0) continue;
    const double preempted_ns = own.preempted_ns * cpu_ns / (own.cpu_ns() - usual_cpu_ns);
    const PathCost moved = {
        .wall_ns = cpu_ns + preempted_ns, .wait_ns = preempted_ns, .preempted_ns = preempted_ns};
    own.Add(moved, -1);
    for (const auto& [path, calls] : callees.extra_calls)
      actual.at(path).Add(moved, calls / callees.all_extra_calls);
  }
  return actual;
}

}  // namespace callspan
