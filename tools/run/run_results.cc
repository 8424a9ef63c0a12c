// SPDX-License-Identifier: Apache-2.0
#include "tools/run/run_results.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

#include "runtime/format/variables.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"
#include "tools/load/merge_files.h"
#include "tools/process/words.h"
#include "tools/recording/file_index.h"
#include "tools/recording/liveness.h"
#include "tools/recording/records.h"

namespace callspan {
namespace {

constexpr size_t kMostFilesNamed = 8;
// Packing so much takes over a second.
constexpr uint64_t kBytesWorthAnnouncing = uint64_t{1} << 30;

// The parts that go into one file.
struct PartGroup {
  format::Process first;
  bool may_replace;  // What is at its destination.
  std::vector<std::string> parts = {};
  uint64_t bytes = 0;
  bool has_locks = false;
  std::string values = {};  // The selectors of the functions whose values were asked for.
};

struct SortedParts {
  std::map<std::string, PartGroup> finished;  // By destination.
  std::vector<std::string> running;           // Descriptions.
};

absl::Status SortPart(const RunOutput& output, const std::string& part, SortedParts& sorted) {
  Warnings reported_by_merge;
  ASSIGN_OR_RETURN(const std::vector<ProcessIndex> processes, IndexFile(part, reported_by_merge));
  const ProcessIndex& process = processes.front();
  const format::Process& header = process.header;
  if (process.running) {
    sorted.running.push_back(absl::StrCat("process ", header.pid, " is still recording to ", part));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(std::string destination,
                   output.Destination({header.pid, process.Host(), header.rank}));
  // A child may have chosen a mode of its own, and one file holds one mode.
  const auto other = sorted.finished.find(destination);
  const bool apart = other != sorted.finished.end() && other->second.first.mode != header.mode;
  if (apart) destination = WithPid(destination, header.pid);
  const PartGroup group = {header, output.replaces() && !apart};
  PartGroup& joined = sorted.finished.try_emplace(destination, group).first->second;
  joined.parts.push_back(part);
  joined.bytes += process.file_length;
  joined.has_locks |= !process.Chunks(format::ChunkKind::kLocks).empty();
  if (header.mode == format::Mode::kTrace && joined.parts.size() == 1) {
    if (const auto reader = ProcessReader::Open(process, reported_by_merge); reader.ok())
      joined.values = SettingOf(ReadRecords(*reader).settings, format::Variable::kValues);
  }
  return absl::OkStatus();
}

void SayFirstFew(const std::vector<std::string>& lines, SayFunction say) {
  for (size_t i = 0; i < std::min(lines.size(), kMostFilesNamed); ++i) say(lines[i]);
  if (lines.size() > kMostFilesNamed) {
    say("and " + FormatCount(lines.size() - kMostFilesNamed, "more file"));
  }
}

// The view that shows what the recording was made for.
Words FirstView(const PartGroup& group) {
  const format::Process& process = group.first;
  if (process.mode == format::Mode::kLines) return {"lines"};
  if ((process.flags & format::kHasRoots) != 0 && process.mode == format::Mode::kTrace)
    return {"sessions"};
  if (!group.values.empty()) return {"calls", "--function=" + group.values};
  if (group.has_locks) return {"locks"};
  if ((process.flags & format::kCountsAllocations) != 0)
    return {"report", "--sort=self-allocations"};
  return {"report"};
}

std::string NextCommand(const PartGroup& group, const Words& files) {
  Words words = {"callspan"};
  Append(words, FirstView(group));
  const std::string folder = std::filesystem::path(files.front()).parent_path();
  if (files.size() <= kMostFilesNamed) {
    Append(words, files);
  } else if (!folder.empty()) {
    words.push_back(folder);
  }
  return JoinForShell(words);
}

// Changes `path` if the recording that is there must stay.
absl::StatusOr<MergeResult> MergeGroup(const PartGroup& group, const Ending* ending,
                                       std::string& path) {
  const bool reserves = !group.may_replace || IsLocked(path);
  if (reserves) {
    ASSIGN_OR_RETURN(path, ReserveFile(path, group.first.pid));
  }
  absl::StatusOr<MergeResult> merged = MergeFiles(
      {.inputs = group.parts,
       .output = path,
       .consume_inputs = true,
       .exit_status = ending != nullptr ? std::optional(ending->exit_code) : std::nullopt,
       .unrecorded_processes = ending != nullptr ? ending->unrecorded_processes : 0});
  if (reserves && !merged.ok()) unlink(path.c_str());
  return merged;
}

// Returns the files that were written. `ending` is null if the program goes on.
Words Merge(const std::map<std::string, PartGroup>& groups, const std::string& parts_dir,
            const Ending* ending, SayFunction say) {
  Words files;
  std::vector<std::string> lines;
  for (const auto& [destination, group] : groups) {
    if (group.bytes >= kBytesWorthAnnouncing) {
      say(absl::StrCat("packing ", FormatBytes(group.bytes), "; Ctrl-C leaves it whole in ",
                       parts_dir));
    }
    std::string path = destination;
    const absl::StatusOr<MergeResult> merged = MergeGroup(group, ending, path);
    if (!merged.ok()) {
      say(absl::StrCat(merged.status().message(), ". The recording is whole in ", parts_dir,
                       "; see `", JoinForShell({"callspan", "report", parts_dir}), "`"));
      break;
    }
    for (const Warning& warning : merged->warnings.all()) say(warning.message);
    // The runtime names the other selectors itself, in each program that has probes.
    for (const Warning& warning : merged->unmatched_selectors.all()) {
      if (warning.message.starts_with(format::InfoOf(format::Variable::kLibcalls).name))
        say(warning.message);
    }
    files.push_back(path);
    lines.push_back(absl::StrCat("wrote ", path, " (", ModeName(group.first.mode), " mode, ",
                                 FormatCount(merged->process_count, "process", "processes"), ", ",
                                 FormatBytes(merged->bytes), ")"));
  }
  SayFirstFew(lines, say);
  return files;
}

}  // namespace

bool CollectResults(RunOutput& output, const Ending& ending, SayFunction say) {
  const std::vector<std::string> parts = output.Parts();
  SortedParts sorted;
  for (const std::string& part : parts) {
    const absl::Status status = SortPart(output, part, sorted);
    if (!status.ok()) say(absl::StrCat("left ", part, " unmerged: ", status.message()));
  }
  const Words files = Merge(sorted.finished, output.parts_dir(), &ending, say);
  SayFirstFew(sorted.running, say);
  // A process that is still alive may yet start others, which need the folder.
  output.Release(ending.descendants_remain);
  if (ending.descendants_remain && sorted.running.empty()) {
    say("children of the program are still running; what they record goes to " +
        output.parts_dir());
  }
  if (!files.empty()) say("next: " + NextCommand(sorted.finished.begin()->second, files));
  return !parts.empty();
}

absl::StatusOr<bool> CollectPart(const RunOutput& output, const std::string& part,
                                 SayFunction say) {
  Warnings reported_by_merge;
  ASSIGN_OR_RETURN(const std::vector<ProcessIndex> processes, IndexFile(part, reported_by_merge));
  const format::Process& header = processes.front().header;
  ASSIGN_OR_RETURN(const std::string destination,
                   output.Destination({header.pid, processes.front().Host(), header.rank}));
  const PartGroup group = {header, output.replaces(), {part}};
  const Words files = Merge({{destination, group}}, output.parts_dir(), nullptr, say);
  if (!files.empty()) say("next: " + NextCommand(group, files));
  return !files.empty();
}

}  // namespace callspan
