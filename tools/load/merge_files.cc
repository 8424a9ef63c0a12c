// SPDX-License-Identifier: Apache-2.0
#include "tools/load/merge_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "runtime/format/records.h"
#include "runtime/format/variables.h"
#include "tools/base/errors.h"
#include "tools/base/interrupts.h"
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

struct stat StatusOf(const std::string& path) {
  struct stat info{};
  stat(path.c_str(), &info);
  return info;
}

bool SameFile(const struct stat& first, const struct stat& second) {
  return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

absl::Status WriteProcesses(const std::vector<ProcessIndex>& processes, const MergeOptions& options,
                            RecordingWriter& writer, MergeResult& result) {
  Warnings& warnings = result.warnings;
  UnmatchedSelectors unmatched;
  Binaries binaries;
  for (const ProcessIndex& process : processes) {
    ASSIGN_OR_RETURN(const ProcessReader reader, ProcessReader::Open(process, warnings));
    writer.CopyProcess(reader);
    const Records records = ReadRecords(reader);
    unmatched.Add(process.header, records);
    const std::string symbols = CodeNames(reader, records, binaries).SymbolsToEmbed();
    if (!symbols.empty()) writer.AddChunk(format::ChunkKind::kSymbols, symbols);
    if (options.exit_status) {
      writer.AddRecord(format::SettingRecord{},
                       {format::kExitStatusSetting, std::to_string(*options.exit_status)});
    }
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

absl::Status WriteOutput(const std::vector<ProcessIndex>& processes, const MergeOptions& options,
                         MergeResult& result) {
  ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(options.output));
  if (fseeko(file.stream(), 0, SEEK_SET) != 0) {
    return Error("a recording cannot be written to a pipe or terminal (", options.output,
                 "): name a file");
  }
  // `run` holds its name with an empty file.
  RemoveIfInterrupted(file.temporary_path(),
                      StatusOf(options.output).st_size == 0 ? options.output : "");
  RecordingWriter writer(file.stream(), 0, options.compress);
  if (!options.values) writer.LeaveOutValues();
  RETURN_IF_ERROR(WriteProcesses(processes, options, writer, result));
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
  RETURN_IF_ERROR(WriteOutput(processes, options, result));
  const struct stat output = StatusOf(options.output);
  result.process_count = processes.size();
  result.bytes = output.st_size;
  for (const std::string& input : options.inputs) {
    if (options.consume_inputs && !SameFile(StatusOf(input), output)) unlink(input.c_str());
  }
  return result;
}

}  // namespace callspan
