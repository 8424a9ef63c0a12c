// SPDX-License-Identifier: Apache-2.0
#include "tools/load/view_builder.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/load/add_thread.h"
#include "tools/load/overhead.h"
#include "tools/load/sampled_stacks.h"
#include "tools/profile/processes.h"
#include "tools/stream/spans.h"

namespace callspan {
namespace {

bool Selects(const std::string& pattern, const Thread& thread) {
  return SelectsThread(pattern, thread.tid, thread.name);
}

bool TimelineHasEveryCall(const Process& process) {
  return TimelineHasEveryTimedCall(process.header) &&
         SettingOf(process.settings, format::Variable::kBudget).empty();
}

}  // namespace

absl::Status ViewBuilder::Begin() {
  const TimeRange& range = options_.range;
  if (range.from_ns >= range.to_ns) return Error("the time range ends before it starts");
  ASSIGN_OR_RETURN(profile_.filter, PathFilter::Create(options_.paths));
  profile_.range = range;
  profile_.split = options_.split;
  profile_.corrected = options_.correct;
  const auto has_rank = [](const Process& process) { return process.header.rank >= 0; };
  if (options_.split == Split::kByRank && std::ranges::none_of(profile_.processes, has_rank)) {
    return Error("no process has an MPI rank: group by process instead");
  }
  if (range.whole() || profile_.mode == format::Mode::kSample) return absl::OkStatus();
  return RequireTimeline(profile_, "a time range");
}

absl::Status ViewBuilder::AddThread(uint32_t index, absl::FunctionRef<ThreadTree()> whole_tree) {
  Thread& thread = profile_.threads[index];
  const auto selects = [&](const std::string& pattern) { return Selects(pattern, thread); };
  if (!options_.threads.empty() && std::ranges::none_of(options_.threads, selects)) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(ThreadTree tree, TreeInRange(thread, whole_tree));
  EstimateOverhead(profile_.processes[thread.process], options_.correct, tree);
  thread.group = GroupOf(thread);
  profile_.filter.Classify(functions_);
  if (profile_.split == Split::kByThread) {
    unclaimed_.resize(profile_.statements.size());
    AddThreadTree(tree, profile_.filter, thread, tree_, unclaimed_);
    profile_.thread_statements.push_back(ClaimStatements(tree));
  } else {
    AddThreadTree(tree, profile_.filter, thread, tree_, profile_.statements);
  }
  profile_.groups[thread.group].costs += thread.costs;
  profile_.costs += thread.costs;
  shown_threads_.push_back(index);
  LimitSplit();
  return absl::OkStatus();
}

absl::Status ViewBuilder::Finish() {
  RETURN_IF_ERROR(CheckThreadsAndRange());
  if (options_.max_split_size != 0 && profile_.split != Split::kNone && profile_.groups.size() < 2)
    GiveUpSplit();
  if (profile_.split == Split::kNone && profile_.groups.empty()) profile_.groups.emplace_back();
  for (size_t i = 0; i < shown_threads_.size(); ++i) {
    if (shown_threads_[i] != i)
      profile_.threads[i] = std::move(profile_.threads[shown_threads_[i]]);
  }
  profile_.threads.resize(shown_threads_.size());
  profile_.filter.Classify(profile_.functions);
  profile_.has.allocations &= profile_.range.whole();
  AddWarnings();
  tree_.SumTotals();
  profile_.nodes = std::move(tree_).Finish(profile_.has);
  FoldRecursiveNodes(options_.fold, profile_);
  return absl::OkStatus();
}

absl::StatusOr<ThreadTree> ViewBuilder::TreeInRange(const Thread& thread,
                                                    absl::FunctionRef<ThreadTree()> whole_tree) {
  if (profile_.range.whole()) return whole_tree();
  const ProcessFile& file = profile_.files->processes[thread.process];
  ASSIGN_OR_RETURN(const ProcessReader reader, OpenProcess(profile_, thread.process));
  if (profile_.has.timeline) return RebuildFromTimeline(reader, file, thread.tree, profile_.range);
  if (!frames_ || frames_process_ != thread.process) {
    frames_.emplace(reader, file.clock, profile_.range);
    frames_process_ = thread.process;
  }
  ThreadTree tree = whole_tree();
  NarrowSampledTree(*frames_, tree);
  return tree;
}

uint32_t ViewBuilder::GroupOf(const Thread& thread) {
  const Process& process = profile_.processes[thread.process];
  const auto next_thread = static_cast<uint32_t>(shown_threads_.size());
  std::pair<int64_t, std::string> key_and_name;
  if (profile_.split == Split::kByThread) {
    key_and_name = {next_thread, absl::StrCat(thread.name, " ", thread.tid)};
  } else if (profile_.split == Split::kByProcess) {
    key_and_name = {thread.process, absl::StrCat(process.name, " ", process.header.pid)};
  } else if (profile_.split == Split::kByRank) {
    const int32_t rank = process.header.rank;
    key_and_name = {rank, rank < 0 ? "no rank" : absl::StrCat("rank ", rank)};
  }
  const auto [group, added] = group_ids_.try_emplace(key_and_name.first, profile_.groups.size());
  if (added) profile_.groups.push_back({std::move(key_and_name.second), next_thread});
  return group->second;
}

// Moves a thread's costs from unclaimed_ to the profile's statements, and returns them.
std::vector<Statement> ViewBuilder::ClaimStatements(const ThreadTree& tree) {
  std::vector<Statement> claimed;
  for (const ThreadNode& node : tree.nodes) {
    if (node.statement == kNoStatement) continue;
    const Statement own = std::exchange(unclaimed_[node.statement], {});
    if (own.costs.empty()) continue;
    Statement& sum = profile_.statements[node.statement];
    sum.costs += own.costs;
    sum.callees_self += own.callees_self;
    claimed.push_back({sum.function, sum.file, sum.line, own.costs, own.callees_self});
  }
  return claimed;
}

void ViewBuilder::LimitSplit() {
  if (options_.max_split_size == 0 || profile_.split == Split::kNone || profile_.groups.size() < 2)
    return;
  paths_.AddNodes(tree_.nodes(), path_of_node_);
  if (profile_.groups.size() * paths_.size() > options_.max_split_size) GiveUpSplit();
}

void ViewBuilder::GiveUpSplit() {
  paths_ = {};
  path_of_node_ = std::vector<PathId>();
  tree_ = TreeBuilder::JoinGroups(tree_.nodes());
  profile_.split = Split::kNone;
  profile_.groups = {{.name = "", .costs = profile_.costs}};
  profile_.thread_statements.clear();
  group_ids_ = {{0, 0}};
  for (const uint32_t index : shown_threads_) profile_.threads[index].group = 0;
}

absl::Status ViewBuilder::CheckThreadsAndRange() const {
  for (const std::string& pattern : options_.threads) {
    if (std::ranges::none_of(profile_.threads,
                             [&](const Thread& thread) { return Selects(pattern, thread); })) {
      return Error("no thread has the id or name '", pattern, "': `callspan info` lists them");
    }
  }
  return CheckRange(profile_, options_.range);
}

void ViewBuilder::AddWarnings() {
  Warnings& warnings = profile_.warnings;
  for (const Process& process : profile_.processes) {
    if (profile_.corrected && !profile_.has.overhead && profile_.has.calls) {
      warnings.Add(WarningCode::kNotCorrected,
                   "correcting the times needs the probes' cost, which the recording lacks");
    }
    if (!profile_.range.whole() && profile_.has.timeline && !TimelineHasEveryCall(process)) {
      warnings.Add(WarningCode::kPartialTimeline,
                   "a time range is rebuilt from the timeline, which does not have every call "
                   "(CALLSPAN_KEEP, CALLSPAN_MIN_TIME, CALLSPAN_BUDGET, or a full file)");
    }
  }
  profile_.filter.WarnOfUnmatched(warnings);
}

}  // namespace callspan
