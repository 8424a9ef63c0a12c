// SPDX-License-Identifier: Apache-2.0
#include "tools/diff/compare_runs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/diff/diff_causes.h"
#include "tools/diff/diff_verdicts.h"
#include "tools/diff/function_identity.h"
#include "tools/diff/run_checks.h"
#include "tools/diff/significance.h"
#include "tools/load/load.h"
#include "tools/profile/path_table.h"
#include "tools/recording/file_index.h"
#include "tools/recording/inputs.h"
#include "tools/recording/records.h"
#include "tools/recording/runs.h"
#include "tools/totals/call_graph.h"
#include "tools/totals/function_stats.h"

namespace callspan {
namespace {

// For a run whose counted calls were too brief to catch a sample.
constexpr uint64_t kUsualTickNs = 4'000'000;

void Divide(Costs& costs, uint64_t runs) {
  const auto divide = [&](uint64_t& figure) { figure = (figure + runs / 2) / runs; };
  divide(costs.calls);
  for (const auto figure : kAmountFigures) {
    divide(costs.self.*figure);
    divide(costs.total.*figure);
  }
}

// A failed gate always names a function, if any failed it.
void EnsureRegressionHasOrigin(Diff& diff) {
  DiffRow* worst = nullptr;
  for (DiffRow& row : diff.rows) {
    if (!row.regression) continue;
    if (row.origin) return;
    if (worst == nullptr || row.change > worst->change) worst = &row;
  }
  if (worst != nullptr) worst->origin = true;
}

class Comparison {
 public:
  explicit Comparison(const DiffOptions& options) : options_(options) {}

  absl::Status Add(Side side, Profile profile) {
    RETURN_IF_ERROR(CheckRun(profile));
    run_checks_.Check(side, profile, diff_);
    ++diff_.runs[side];
    for (const Warning& warning : profile.warnings.all()) {
      diff_.warnings.Add(warning);
    }
    const std::vector<FunctionId> ids = identities_.Add(profile.functions);
    for (Node& node : profile.nodes) node.function = ids[node.function];
    functions_.resize(identities_.size());
    whole_[side].push_back(profile.costs);
    for (const KeyedCosts& row : SumByKey(profile.nodes, functions_.size(),
                                          [](const Node& node) { return node.function; })) {
      functions_[row.key][side].push_back(row.costs);
    }
    for (const Edge& edge : CallEdges(profile)) {
      EdgeRuns& runs = edges_[{edge.caller, edge.callee}][side];
      runs.calls.push_back(profile.has.calls ? edge.costs.calls : 1);
      runs.calls_estimated |= edge.costs.share.estimated;
      runs.totals.push_back(TotalOf(edge.costs, diff_.metric));
    }
    if (options_.match_tree) AddPaths(side, profile.nodes);
    return absl::OkStatus();
  }

  Diff Finish() && {
    diff_.fail_over = options_.fail_over;
    diff_.functions = std::move(identities_).Take();
    JudgeChanges(options_, whole_, functions_, diff_);
    FindDiffCauses(MedianEdges(), diff_);
    EnsureRegressionHasOrigin(diff_);
    std::erase_if(diff_.rows, [](const DiffRow& row) { return row.present == Sides<bool>{}; });
    std::ranges::stable_sort(diff_.rows, std::greater(), [&](const DiffRow& row) {
      return std::tuple(row.origin && row.regression, row.origin, row.changed,
                        std::abs(diff_.Delta(row)), diff_.Value(row, kNew));
    });
    for (DiffNode& node : diff_.nodes) {
      for (const Side side : {kBase, kNew}) Divide(node.costs[side], diff_.runs[side]);
    }
    return std::move(diff_);
  }

 private:
  struct EdgeRuns {
    std::vector<uint64_t> calls;
    std::vector<uint64_t> totals;
    bool calls_estimated = false;
  };

  absl::Status CheckRun(const Profile& profile) {
    if (diff_.runs[kBase] == 0) {
      diff_.mode = profile.mode;
      diff_.has = profile.has;
      base_settings_ = profile.processes[0].settings;
      diff_.metric =
          options_.metric.value_or(profile.has.cpu ? Metric::kCpu : UsualMetric(profile.has));
    }
    const std::string& path = profile.processes[0].path;
    if (profile.mode != diff_.mode) {
      return Error(path, " was recorded in ", ModeName(profile.mode), " mode and the base in ",
                   ModeName(diff_.mode), " mode: record all runs in the same mode");
    }
    if (const absl::Status status = RequireMetric(profile, diff_.metric); !status.ok()) {
      return Error(path, ": ", status.message());
    }
    WarnOfOtherSettings(profile.processes[0].settings);
    // A gate must not pass just because a run recorded nothing.
    if (profile.nodes.empty() && options_.fail_over && !profile.warnings.damaged()) {
      return Error(path, " has no function that is selected, so there is nothing to compare: ",
                   "check the selectors, and see `callspan info`");
    }
    diff_.sample_interval_ns = std::max(
        diff_.sample_interval_ns, profile.sample_rate.ReachedIntervalNs().value_or(kUsualTickNs));
    diff_.has.wall &= profile.has.wall;
    diff_.has.cpu &= profile.has.cpu;
    diff_.has.allocations &= profile.has.allocations;
    diff_.has.overhead &= profile.has.overhead;
    return absl::OkStatus();
  }

  void WarnOfOtherSettings(const Settings& settings) {
    using enum format::Variable;
    for (const format::Variable variable :
         {kInclude, kExclude, kExcludeSubtree, kRoots, kDepth, kBudget}) {
      if (SettingOf(settings, variable) == SettingOf(base_settings_, variable)) continue;
      diff_.warnings.Add(WarningCode::kSettingsDiffer,
                         absl::StrCat("the runs differ in ", format::InfoOf(variable).name,
                                      ", which changes figures by itself: record all runs alike"));
    }
  }

  void AddPaths(Side side, const std::vector<Node>& nodes) {
    std::vector<NodeId> matched;
    paths_.AddNodes(nodes, matched);
    while (diff_.nodes.size() < paths_.size()) {
      const auto& step = paths_.steps()[diff_.nodes.size()];
      diff_.nodes.push_back({step.parent, step.function, {}});
    }
    for (size_t i = 0; i < nodes.size(); ++i) diff_.nodes[matched[i]].costs[side] += nodes[i].costs;
  }

  std::vector<DiffEdge> MedianEdges() {
    std::vector<DiffEdge> edges;
    for (auto& [ends, runs] : edges_) {
      DiffEdge& edge = edges.emplace_back(DiffEdge{ends.first, ends.second, {}, {}});
      for (const Side side : {kBase, kNew}) {
        edge.calls_estimated |= runs[side].calls_estimated;
        runs[side].calls.resize(diff_.runs[side]);
        runs[side].totals.resize(diff_.runs[side]);
        edge.calls[side] = static_cast<double>(Median(runs[side].calls));
        edge.total[side] = static_cast<double>(Median(runs[side].totals));
      }
    }
    return edges;
  }

  const DiffOptions& options_;
  Diff diff_;
  Settings base_settings_;
  RunChecks run_checks_;
  FunctionIdentities identities_;
  RunCosts whole_;
  std::vector<RunCosts> functions_;
  std::map<std::pair<FunctionId, FunctionId>, Sides<EdgeRuns>> edges_;
  PathTable<NodeId> paths_;  // Of Diff::nodes.
};

}  // namespace

absl::StatusOr<Diff> CompareRuns(const DiffOptions& options) {
  Comparison comparison(options);
  LoadOptions load = options.load;
  ViewOptions view = options.view;
  view.split = Split::kNone;
  for (const Side side : {kBase, kNew}) {
    ASSIGN_OR_RETURN(const std::vector<std::string> paths, ResolveInputs(options.inputs[side]));
    for (const std::vector<std::string>& files : GroupIntoRuns(paths)) {
      load.inputs = files;
      ASSIGN_OR_RETURN(Profile profile, LoadProfile(load, view));
      RETURN_IF_ERROR(comparison.Add(side, std::move(profile)));
    }
  }
  return std::move(comparison).Finish();
}

}  // namespace callspan
