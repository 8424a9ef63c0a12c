// SPDX-License-Identifier: Apache-2.0
#include "tools/load/profile_reader.h"

#include <algorithm>
#include <span>
#include <utility>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/load/describe_process.h"
#include "tools/load/load_locks.h"
#include "tools/load/silences.h"
#include "tools/load/version1_counted_time.h"
#include "tools/recording/allocations.h"
#include "tools/recording/inputs.h"

namespace callspan {
namespace {

bool Selects(const std::vector<uint32_t>& wanted, uint32_t value) {
  return wanted.empty() || std::ranges::find(wanted, value) != wanted.end();
}

// Code without probes, which is known only for being on the path to a lock or a library call.
bool IsOnlyACaller(const RecordedFunction& function) {
  return function.record.front_end == format::FrontEnd::kOther && function.record.address != 0;
}

}  // namespace

absl::Status ProfileReader::Open() {
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ResolveInputs(options_.inputs));
  ASSIGN_OR_RETURN(std::vector<ProcessIndex> indexes, IndexFiles(paths, profile_.warnings));
  profile_.files = files_;
  profile_.mode = indexes[0].header.mode;
  profile_.start_realtime_ns = indexes[0].header.start_realtime_ns;
  const std::vector<ProcessStatus> statuses = ProcessStatuses(indexes);
  replacements_ = ReplacementTimes(indexes);
  for (uint32_t number = 0; number < indexes.size(); ++number) {
    const format::Process header = indexes[number].header;
    if (!Selects(options_.pids, header.pid) || !Selects(options_.ranks, header.rank)) continue;
    Process& process = profile_.processes.emplace_back();
    process.number = number;
    process.status = statuses[number];
    process.header = header;
    files_->processes.push_back(
        {std::move(indexes[number]), Clock(header, profile_.start_realtime_ns)});
  }
  profile_.has = FiguresOf(profile_.mode, profile_.processes);
  return CheckProcesses();
}

absl::Status ProfileReader::CheckProcesses() const {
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
  return absl::OkStatus();
}

absl::Status ProfileReader::ReadThreads(ThreadVisitor visit) {
  for (uint32_t process = 0; process < profile_.processes.size(); ++process) {
    RETURN_IF_ERROR(ReadProcess(process, visit));
  }
  if (profile_.has.allocations && !has_probes_ && profile_.mode != format::Mode::kSample)
    profile_.has = {.timeline = profile_.has.timeline, .allocations = true};
  unmatched_.Warn(profile_.warnings);
  stacks_.WarnOfUnmatched();
  AddSampleRateWarning(profile_);
  profile_.functions = functions_.Take();
  return absl::OkStatus();
}

absl::Status ProfileReader::ReadProcess(uint32_t index, ThreadVisitor visit) {
  ASSIGN_OR_RETURN(const ProcessReader reader, OpenProcess(profile_, index));
  const Records records = ReadRecords(reader);
  ProcessFile& file = files_->processes[index];
  Process& process = profile_.processes[index];
  DescribeProcess(file, records, process);
  FindSilences(reader, records, replacements_[process.number], file, process);
  AddProcessWarnings(file, records, profile_.warnings);
  unmatched_.Add(process.header, records);
  CodeNames names(reader, records, binaries_);
  const IdMap<StatementId> statements = InternFunctions(records, names, file.functions);
  AddSessionTimes(records, file.functions);
  for (const auto& [recorded, text] : records.signatures) {
    const FunctionId function = file.functions.Get(recorded);
    if (options_.values && function != kNoFunction)
      file.signatures[function] = Signature::Parse(text);
  }
  file.locks = LoadLocks(reader, records, file, process.end_ns, names, functions_);
  const SampledFrames frames(reader, file.clock, TimeRange());
  profile_.sample_rate += frames.rate();
  if (profile_.mode == format::Mode::kSample || profile_.has.allocations)
    stacks_.BeginProcess(records);
  if (profile_.mode == format::Mode::kSample)
    stacks_.BeginSamples(frames.size(), file.sampled_paths);
  has_probes_ |= !std::ranges::all_of(records.functions, IsOnlyACaller);
  for (const format::QuietTimeRecord& quiet : records.quiet_times)
    file.quiet_times[quiet.tree] = quiet;

  absl::flat_hash_map<uint32_t, format::FrontEnd> front_ends;
  for (const RecordedFunction& function : records.functions)
    front_ends[function.record.id] = function.record.front_end;
  const ProcessContext context = {reader, records, file, statements, front_ends, functions_};
  const TallySurvey survey = SurveyTallies(context, frames);
  const size_t first_thread = profile_.threads.size();
  for (const auto& entry : records.threads) {
    const uint32_t id = entry.first;
    const format::ThreadRecord& record = entry.second;
    profile_.threads.emplace_back(DescribeThread(record, file.clock)).process = index;
    const auto read_tree = [&] {
      ThreadTree tree = ReadTree(context, survey, frames, names, id);
      if (profile_.has.allocations)
        stacks_.AddAllocations(ReadAllocationFrames(reader, id), names, tree);
      return tree;
    };
    RETURN_IF_ERROR(visit(static_cast<uint32_t>(profile_.threads.size() - 1), read_tree));
  }
  for (Thread& thread : std::span(profile_.threads).subspan(first_thread)) {
    if (!thread.ended) thread.end_ns = std::max(thread.start_ns, process.end_ns);
  }
  profile_.end_ns = std::max(profile_.end_ns, process.end_ns);
  if (!profile_.has.timeline) file.functions = {};
  return absl::OkStatus();
}

ThreadTree ProfileReader::ReadTree(const ProcessContext& process, const TallySurvey& survey,
                                   const SampledFrames& frames, CodeNames& names, uint32_t id) {
  if (profile_.mode == format::Mode::kSample) return stacks_.Read(frames, names, id);
  ThreadTree tree = ReadThreadTree(process, id);
  if (process.reader.header().budget_ppm != 0) {
    AddUntimedCalls(process, survey, frames, id, tree);
  } else {
    AddVersion1CountedTime(process, frames, names, id, tree);
  }
  return tree;
}

IdMap<StatementId> ProfileReader::InternFunctions(const Records& records, CodeNames& names,
                                                  IdMap<FunctionId>& function_ids) {
  IdMap<StatementId> statement_ids;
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
    const auto [id, added] = statement_ids_.try_emplace(key, profile_.statements.next_id());
    if (added) {
      profile_.statements.push_back({function, recorded.file, recorded.record.line});
      profile_.source_stamps[recorded.file] = names.Stamp(recorded.record.module, recorded.file);
    }
    statement_ids.Set(recorded.record.id, id->second);
  }
  return statement_ids;
}

void ProfileReader::AddSessionTimes(const Records& records, const IdMap<FunctionId>& function_ids) {
  for (const format::SessionTimesRecord& record : records.session_times) {
    const FunctionId root = function_ids.Get(record.function);
    if (root == kNoFunction) continue;
    SessionTimes& times = profile_.session_times[root];
    times.max_ns = std::max(times.max_ns, record.max_ns);
    for (uint32_t i = 0; i < format::kBucketCount; ++i) times.buckets[i] += record.buckets[i];
  }
}

}  // namespace callspan
