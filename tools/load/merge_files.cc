// SPDX-License-Identifier: Apache-2.0
#include "tools/load/merge_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "runtime/format/records.h"
#include "runtime/format/variables.h"
#include "tools/base/errors.h"
#include "tools/base/output_file.h"
#include "tools/base/status_macros.h"
#include "tools/load/code_names.h"
#include "tools/load/process_warnings.h"
#include "tools/recording/file_index.h"
#include "tools/recording/liveness.h"
#include "tools/recording/process_reader.h"
#include "tools/recording/writer.h"

namespace callspan {
namespace {

// A smaller input is copied rather than extended: that is quick, and drops its unused space.
constexpr uint64_t kLeastBytesToExtend = 32 << 20;

struct stat StatusOf(const std::string& path) {
  struct stat info{};
  stat(path.c_str(), &info);
  return info;
}

bool SameFile(const struct stat& first, const struct stat& second) {
  return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// Writes every process but `present`, which the file has already.
absl::Status WriteProcesses(const std::vector<ProcessIndex>& processes, const ProcessIndex* present,
                            const MergeOptions& options, RecordingWriter& writer,
                            MergeResult& result) {
  Warnings& warnings = result.warnings;
  UnmatchedSelectors unmatched;
  Binaries binaries;
  const auto write = [&](const ProcessIndex& process) -> absl::Status {
    ASSIGN_OR_RETURN(const ProcessReader reader, ProcessReader::Open(process, warnings));
    if (&process != present) writer.CopyProcess(reader);
    const Records records = ReadRecords(reader);
    unmatched.Add(process.header, records);
    const std::string symbols = CodeNames(reader, records, binaries).SymbolsToEmbed();
    if (!symbols.empty()) writer.AddChunk(format::ChunkKind::kSymbols, symbols);
    if (options.exit_status) {
      writer.AddRecord(format::SettingRecord{},
                       {format::kExitStatusSetting, std::to_string(*options.exit_status)});
    }
    return absl::OkStatus();
  };
  if (present != nullptr) RETURN_IF_ERROR(write(*present));
  for (const ProcessIndex& process : processes) {
    if (&process != present) RETURN_IF_ERROR(write(process));
  }
  for (const Warning& warning : warnings.all()) {
    if (warning.Is(WarningCode::kDamaged) || warning.Is(WarningCode::kInlinesMissing))
      writer.AddWarning(warning);
  }
  if (options.unrecorded_processes != 0) {
    const auto& lost = format::kAnomalies[static_cast<size_t>(format::Anomaly::kProcessesLost)];
    writer.AddWarning({lost.code, options.unrecorded_processes, lost.message});
  }
  unmatched.Warn(result.unmatched_selectors);
  writer.Finish();
  return absl::OkStatus();
}

// The largest input, if it can become the output by being extended and renamed.
const ProcessIndex* FindBase(const std::vector<ProcessIndex>& processes,
                             const MergeOptions& options, const Warnings& warnings) {
  if (!options.consume_inputs || options.compress || !options.values || warnings.damaged())
    return nullptr;
  const ProcessIndex& largest = *std::ranges::max_element(
      processes, {}, [](const ProcessIndex& process) { return StatusOf(process.path).st_size; });
  const struct stat input = StatusOf(largest.path);
  const size_t slash = options.output.rfind('/');
  const struct stat folder =
      StatusOf(slash == std::string::npos ? "." : options.output.substr(0, slash + 1));
  struct stat output{};
  const bool can_rename = input.st_dev == folder.st_dev &&
                          (lstat(options.output.c_str(), &output) != 0 || S_ISREG(output.st_mode));
  const bool alone = std::ranges::count(processes, largest.path, &ProcessIndex::path) == 1;
  const bool large = static_cast<uint64_t>(input.st_size) >= kLeastBytesToExtend;
  return can_rename && alone && large && !MayBeInUse(largest.path) ? &largest : nullptr;
}

absl::Status Extend(const ProcessIndex& base, const std::vector<ProcessIndex>& processes,
                    const MergeOptions& options, MergeResult& result) {
  const std::string& output = options.output;
  std::FILE* file = std::fopen(base.path.c_str(), "r+e");
  if (file == nullptr) return SystemError("write", base.path);
  RecordingWriter writer(file, base.file_length, false);
  const absl::Status status = WriteProcesses(processes, &base, options, writer, result);
  const bool failed = std::ferror(file) != 0;
  if (std::fclose(file) != 0 || failed) return SystemError("write", output);
  RETURN_IF_ERROR(status);
  if (truncate(base.path.c_str(), static_cast<off_t>(writer.length())) != 0 ||
      std::rename(base.path.c_str(), output.c_str()) != 0) {
    return SystemError("write", output);
  }
  return absl::OkStatus();
}

absl::Status WriteAnew(const std::vector<ProcessIndex>& processes, const MergeOptions& options,
                       MergeResult& result) {
  ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(options.output));
  if (fseeko(file.stream(), 0, SEEK_SET) != 0) {
    return Error("a recording cannot be written to a pipe or terminal (", options.output,
                 "): name a file");
  }
  RecordingWriter writer(file.stream(), 0, options.compress);
  if (!options.values) writer.LeaveOutValues();
  RETURN_IF_ERROR(WriteProcesses(processes, nullptr, options, writer, result));
  return file.Commit();
}

}  // namespace

absl::StatusOr<MergeResult> MergeFiles(const MergeOptions& options) {
  if (IsLocked(options.output)) {
    return Error(options.output,
                 " is the recording of a process that is still running: name another file");
  }
  MergeResult result;
  ASSIGN_OR_RETURN(const std::vector<ProcessIndex> processes,
                   IndexFiles(options.inputs, result.warnings));
  const ProcessIndex* base = FindBase(processes, options, result.warnings);
  RETURN_IF_ERROR(base != nullptr ? Extend(*base, processes, options, result)
                                  : WriteAnew(processes, options, result));
  const struct stat output = StatusOf(options.output);
  result.process_count = processes.size();
  result.bytes = output.st_size;
  for (const std::string& input : options.inputs) {
    if (options.consume_inputs && !SameFile(StatusOf(input), output)) unlink(input.c_str());
  }
  return result;
}

}  // namespace callspan
