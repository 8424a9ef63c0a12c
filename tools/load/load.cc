// SPDX-License-Identifier: Apache-2.0
#include "tools/load/load.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "absl/strings/str_join.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"
#include "tools/load/add_thread.h"
#include "tools/load/code_names.h"
#include "tools/load/counted_time.h"
#include "tools/load/overhead.h"
#include "tools/load/process_facts.h"
#include "tools/load/sampled_stacks.h"
#include "tools/load/source.h"
#include "tools/load/spans.h"
#include "tools/load/thread_tree.h"
#include "tools/profile/tree_builder.h"
#include "tools/recording/inputs.h"

namespace callspan {
namespace {

bool Selects(const std::vector<uint32_t>& wanted, uint32_t value) {
  return wanted.empty() || std::ranges::find(wanted, value) != wanted.end();
}

bool Selects(const std::string& pattern, const Thread& thread) {
  return pattern == std::to_string(thread.tid) || pattern == thread.name ||
         fnmatch(pattern.c_str(), thread.name.c_str(), 0) == 0;
}

class Loader {
 public:
  Loader(const LoadOptions& options, PathFilter filter) : options_(options) {
    source_->filter = std::move(filter);
    profile_.source = source_;
    profile_.range = options.range;
    profile_.split = options.split;
    profile_.corrected = options.correct;
  }

  absl::StatusOr<Profile> Load(const std::vector<std::string>& paths) && {
    ASSIGN_OR_RETURN(std::vector<ProcessIndex> indexes, IndexFiles(paths, profile_.warnings));
    SelectProcesses(std::move(indexes));
    RETURN_IF_ERROR(CheckProcesses());
    for (uint32_t process = 0; process < profile_.processes.size(); ++process) {
      RETURN_IF_ERROR(LoadProcess(process));
    }
    RETURN_IF_ERROR(CheckThreadsAndRange());
    source_->filter.Classify(functions_.functions());
    unmatched_.Warn(profile_.warnings);
    source_->filter.WarnOfUnmatched(profile_.warnings);
    stacks_.WarnOfUnmatched();
    AddSampleRateWarning(profile_);
    if (options_.split == Split::kNone && profile_.groups.empty()) profile_.groups.emplace_back();
    profile_.functions = functions_.Take();
    tree_.SumTotals();
    profile_.nodes = std::move(tree_).Finish(profile_.has);
    FoldRecursiveNodes(options_.fold, profile_);
    return std::move(profile_);
  }

 private:
  void SelectProcesses(std::vector<ProcessIndex> indexes) {
    profile_.mode = indexes[0].header.mode;
    profile_.start_realtime_ns = indexes[0].header.start_realtime_ns;
    const std::vector<ProcessState> states = ProcessStates(indexes);
    for (uint32_t number = 0; number < indexes.size(); ++number) {
      const format::Process header = indexes[number].header;
      if (!Selects(options_.pids, header.pid) || !Selects(options_.ranks, header.rank)) continue;
      Process& process = profile_.processes.emplace_back();
      process.number = number;
      process.state = states[number];
      process.header = header;
      source_->processes.push_back(
          {std::move(indexes[number]), Clock(header, profile_.start_realtime_ns)});
    }
    profile_.has = FiguresOf(profile_.mode, profile_.processes);
  }

  absl::Status CheckProcesses() const {
    const auto any = [&](auto predicate) {
      return std::ranges::any_of(profile_.processes, predicate);
    };
    constexpr char kRemedy[] = ": `callspan info` lists those that were";
    for (const uint32_t pid : options_.pids) {
      if (any([&](const Process& process) { return process.header.pid == pid; })) continue;
      return Error("no process with pid ", pid, " was recorded", kRemedy);
    }
    for (const int64_t rank : options_.ranks) {
      if (any([&](const Process& process) { return process.header.rank == rank; })) continue;
      return Error("no process of rank ", rank, " was recorded", kRemedy);
    }
    if (options_.split == Split::kByRank &&
        !any([](const Process& process) { return process.header.rank >= 0; })) {
      return Error("no process has an MPI rank: use --group-by=process");
    }
    if (!options_.range.whole() && profile_.mode != format::Mode::kSample) {
      RETURN_IF_ERROR(RequireTimeline(profile_, "--from or --to"));
    }
    return absl::OkStatus();
  }

  absl::Status CheckThreadsAndRange() const {
    for (const std::string& pattern : options_.threads) {
      if (std::ranges::none_of(profile_.threads,
                               [&](const Thread& thread) { return Selects(pattern, thread); })) {
        return Error("no thread has the id or name '", pattern, "': `callspan info` lists them");
      }
    }
    if (options_.range.from_ns > profile_.end_ns) {
      return Error("--from is ", FormatDuration(options_.range.from_ns),
                   ", but the recording ends at ", FormatDuration(profile_.end_ns));
    }
    return absl::OkStatus();
  }

  absl::Status LoadProcess(uint32_t number) {
    ASSIGN_OR_RETURN(const ProcessReader reader, OpenProcess(profile_, number));
    const Records records = ReadRecords(reader);
    ProcessSource& source = source_->processes[number];
    Process& process = profile_.processes[number];
    DescribeProcess(source, records, process);
    AddProcessWarnings(source, records, profile_);
    unmatched_.Add(process.header, records);

    CodeNames names(reader, records, binaries_);
    const IdMap statements = InternFunctions(records, names, source.functions);
    AddSessionTimes(records, source.functions);

    const SampledFrames frames(reader, source.clock, profile_.range);
    profile_.sample_rate += frames.rate();
    if (profile_.mode == format::Mode::kSample) {
      stacks_.BeginProcess(records, frames.size(), source.sampled_paths);
    }

    for (const format::QuietTimeRecord& quiet : records.quiet_times)
      source.quiet_times[quiet.tree] = quiet;
    const ProcessContext context = {reader, records, source, statements, functions_, profile_};
    LoadThreads(context, frames, names, number);
    profile_.end_ns = std::max(profile_.end_ns, process.end_ns);
    if (!profile_.has.timeline) source.functions = {};
    return absl::OkStatus();
  }

  void LoadThreads(const ProcessContext& context, const SampledFrames& frames, CodeNames& names,
                   uint32_t number) {
    Process& process = profile_.processes[number];
    const Clock& clock = context.source.clock;
    const size_t first = profile_.threads.size();
    for (const auto& [id, record] : context.records.threads) {
      Thread thread = DescribeThread(record, clock);
      thread.process = number;
      std::optional<TreeSums> sums;
      if (options_.threads.empty() ||
          std::ranges::any_of(options_.threads, [&](const std::string& pattern) {
            return Selects(pattern, thread);
          })) {
        ThreadTree tree = ReadThread(context, frames, names, id);
        sums = tree.sums;
        LoadThread(context, std::move(tree), std::move(thread));
      }
      if (!MayOutlastRecord(process.header, record)) continue;
      const uint64_t ticks = (sums ? *sums : SumTree(context.reader, id)).ticks;
      process.end_ns = std::max(process.end_ns, clock.TimeNs(record.start_ticks + ticks));
    }
    for (Thread& thread : std::span(profile_.threads).subspan(first)) {
      if (!thread.ended) thread.end_ns = std::max(thread.start_ns, process.end_ns);
    }
  }

  ThreadTree ReadThread(const ProcessContext& process, const SampledFrames& frames,
                        CodeNames& names, uint32_t id) {
    if (profile_.mode == format::Mode::kSample) {
      return stacks_.Read(frames, names, id, static_cast<uint32_t>(profile_.threads.size()));
    }
    if (!profile_.range.whole()) return RebuildFromTimeline(process, id);
    ThreadTree tree = ReadThreadTree(process, id);
    AddCountedTime(process, frames, names, id, tree);
    return tree;
  }

  void LoadThread(const ProcessContext& process, ThreadTree tree, Thread thread) {
    EstimateOverhead(process.reader.header().probe_cost, options_.correct, tree);
    thread.group = GroupOf(thread);
    source_->filter.Classify(functions_.functions());
    if (options_.split == Split::kByThread) {
      unclaimed_.resize(profile_.statements.size());
      MergeThread(tree, source_->filter, thread, tree_, unclaimed_);
      source_->thread_statements.push_back(ClaimStatements(tree));
    } else {
      MergeThread(tree, source_->filter, thread, tree_, profile_.statements);
    }
    profile_.groups[thread.group].costs += thread.costs;
    profile_.costs += thread.costs;
    profile_.threads.push_back(std::move(thread));
  }

  // Moves a thread's costs from unclaimed_ to the profile's statements, and returns them.
  std::vector<Statement> ClaimStatements(const ThreadTree& tree) {
    std::vector<Statement> claimed;
    for (const ThreadNode& node : tree.nodes) {
      if ((node.flags & format::kNodeLine) == 0 || node.function == kNoFunction) continue;
      const Statement own = std::exchange(unclaimed_[node.function], {});
      if (own.costs.empty()) continue;
      Statement& sum = profile_.statements[node.function];
      sum.costs += own.costs;
      sum.callees_self += own.callees_self;
      claimed.push_back({sum.function, sum.file, sum.line, own.costs, own.callees_self});
    }
    return claimed;
  }

  // Returns the ids of the statements.
  IdMap InternFunctions(const Records& records, CodeNames& names, IdMap& function_ids) {
    IdMap statement_ids;
    // Statements come last, so that a function has its own file and line, not a statement's.
    for (const RecordedFunction& recorded : records.functions) {
      if (recorded.record.kind == format::FunctionKind::kLine) continue;
      function_ids.Set(recorded.record.id, functions_.Intern(names.Describe(recorded)));
    }
    std::map<StatementKey, uint32_t> probes_on_line;
    for (const RecordedFunction& recorded : records.functions) {
      if (recorded.record.kind != format::FunctionKind::kLine) continue;
      const FunctionId function = functions_.Intern(names.Describe(recorded));
      StatementKey key = {function, recorded.file, recorded.record.line, 0};
      std::get<3>(key) = probes_on_line[key]++;
      const auto [id, added] = statement_ids_.try_emplace(key, profile_.statements.size());
      if (added) profile_.statements.push_back({function, recorded.file, recorded.record.line});
      if (added)
        profile_.sources[recorded.file] = names.Stamp(recorded.record.module, recorded.file);
      statement_ids.Set(recorded.record.id, id->second);
    }
    return statement_ids;
  }

  void AddSessionTimes(const Records& records, const IdMap& function_ids) {
    for (const format::SessionTimesRecord& record : records.session_times) {
      const FunctionId root = function_ids.Get(record.function);
      if (root == kNoFunction) continue;
      SessionTimes& times = profile_.session_times[root];
      times.max_ns = std::max(times.max_ns, record.max_ns);
      for (uint32_t i = 0; i < format::kBucketCount; ++i) times.buckets[i] += record.buckets[i];
    }
  }

  uint32_t GroupOf(const Thread& thread) {
    const Process& process = profile_.processes[thread.process];
    const auto next_thread = static_cast<uint32_t>(profile_.threads.size());
    std::pair<int64_t, std::string> key_and_name;
    if (options_.split == Split::kByThread) {
      key_and_name = {next_thread, absl::StrCat(thread.name, " ", thread.tid)};
    } else if (options_.split == Split::kByProcess) {
      key_and_name = {thread.process, absl::StrCat(process.name, " ", process.header.pid)};
    } else if (options_.split == Split::kByRank) {
      const int32_t rank = process.header.rank;
      key_and_name = {rank, rank < 0 ? "no rank" : absl::StrCat("rank ", rank)};
    }
    const auto [group, added] = group_ids_.try_emplace(key_and_name.first, profile_.groups.size());
    if (added) profile_.groups.push_back({std::move(key_and_name.second), next_thread});
    return group->second;
  }

  // The function, file and line, and the probe's place among those of that line.
  using StatementKey = std::tuple<FunctionId, std::string, uint32_t, uint32_t>;

  const LoadOptions& options_;
  Profile profile_;
  std::shared_ptr<Source> source_ = std::make_shared<Source>();
  FunctionTable functions_;
  Binaries binaries_;
  SampledStacks stacks_{options_.inlined_frames, functions_, profile_};
  TreeBuilder tree_;
  UnmatchedSelectors unmatched_;
  std::map<StatementKey, uint32_t> statement_ids_;
  std::vector<Statement> unclaimed_;  // As Profile::statements; empty costs between threads.
  std::map<int64_t, uint32_t> group_ids_;
};

}  // namespace

absl::StatusOr<Profile> LoadProfile(const LoadOptions& options) {
  if (options.range.from_ns >= options.range.to_ns) return Error("--to must be later than --from");
  ASSIGN_OR_RETURN(PathFilter filter, PathFilter::Create(options.paths));
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ResolveInputs(options.inputs));
  return Loader(options, std::move(filter)).Load(paths);
}

}  // namespace callspan
