// SPDX-License-Identifier: Apache-2.0
// What changed between two sets of runs, and where each change starts.
#ifndef CALLSPAN_TOOLS_DIFF_DIFF_H_
#define CALLSPAN_TOOLS_DIFF_DIFF_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/load/load_options.h"
#include "tools/profile/metric.h"
#include "tools/profile/profile.h"

namespace callspan {

enum Side : size_t { kBase = 0, kNew = 1 };
template <typename T>
using Sides = std::array<T, 2>;

// Those whose changes a row shows, whichever it is judged by.
inline constexpr Metric kComparedMetrics[] = {Metric::kCalls, Metric::kCpu, Metric::kWall,
                                              Metric::kAllocations, Metric::kAllocatedBytes};

struct DiffOptions {
  // Files and directories. An empty side is the newest run in the current directory.
  Sides<std::vector<std::string>> inputs = {};
  LoadOptions load = {};  // Its inputs are ignored.
  ViewOptions view = {};  // Its split is ignored.
  // By default CPU time, or the UsualMetric if the base has none.
  std::optional<Metric> metric = {};
  // The rise above which a change is a regression.
  std::optional<double> fail_over = {};
  // A function matters if, on either side, it has both this share of the whole and this time.
  double min_share = 0.01;
  uint64_t min_ns = 1'000'000;
  bool match_tree = false;
};

// What accounts for most of a function's change.
enum class DiffCause {
  kNone,
  kOwnCode,
  kCallCount,    // It calls `other` more often, or less.
  kCallCost,     // Its calls of `other` changed, and those that other functions make did not.
  kCallee,       // `other` changed, or something under it.
  kCallerCount,  // `other` calls it more often, or less.
  kCallerCost,   // The calls that `other` makes changed, and the rest did not.
  // Samples alone cannot tell the number of calls from their cost.
  kTimeInCallee,   // It spends more time in `other`, or less.
  kTimeForCaller,  // It takes more time when `other` calls it, or less.
};

struct DiffRow {
  FunctionId function = kNoFunction;
  Sides<Costs> costs = {};  // Each figure is the median of the runs.
  Sides<bool> present = {};
  // The change in the metric's total: 0.1 is 10% more. None if the base is zero or a side absent.
  std::optional<double> change = {};
  // These three need a second run on at least one side.
  std::optional<bool> significant = {};
  std::optional<double> p_value = {};
  std::optional<double> noise = {};
  bool matters = false;
  // The function matters, and its change is significant or, without a test, large.
  bool changed = false;
  bool regression = false;
  // It is no regression, but the runs are too few or too noisy to rule one out.
  bool undecided = false;
  // The function changed, and not just because a caller or a callee did.
  bool origin = false;
  DiffCause cause = DiffCause::kNone;
  FunctionId other = kNoFunction;
};

// A call path of either side.
struct DiffNode {
  NodeId parent;  // A lower index, or kNoNode.
  FunctionId function;
  Sides<Costs> costs;  // The means of the runs, so that children add up.
};

struct Diff {
  format::Mode mode = format::Mode::kOff;
  Figures has;  // What all runs have.
  Metric metric = Metric::kCpu;
  std::optional<double> fail_over;
  Sides<size_t> runs = {};
  uint64_t sample_interval_ns = 0;  // The longest of any run.
  std::vector<Function> functions;  // Of both sides, matched.
  DiffRow whole;                    // All functions together.
  // Where regressions start, then where other changes do, then the rest; each largest first.
  std::vector<DiffRow> rows;
  std::vector<DiffNode> nodes;  // Only with DiffOptions::match_tree.
  bool regressed = false;
  // Why the gate cannot pass, in a few words each. The warnings say more.
  std::vector<std::string> doubts;
  Warnings warnings;

  void AddDoubt(WarningCode code, const std::string& summary, const std::string& message);
  bool Undecided() const { return fail_over && !regressed && !doubts.empty(); }

  uint64_t Value(const DiffRow& row, Side side) const { return TotalOf(row.costs[side], metric); }
  double Delta(const DiffRow& row) const {
    return static_cast<double>(Value(row, kNew)) - static_cast<double>(Value(row, kBase));
  }
};

// As DiffRow::change, for any metric. PerCallChange needs calls on both sides.
std::optional<double> TotalChange(const DiffRow& row, Metric metric);
std::optional<double> PerCallChange(const DiffRow& row, Metric metric);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_DIFF_DIFF_H_
