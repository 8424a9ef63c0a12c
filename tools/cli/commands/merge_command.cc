// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <filesystem>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/cli/view.h"
#include "tools/load/merge_files.h"
#include "tools/recording/inputs.h"

namespace callspan::cli {
namespace {

const auto kMergedFile = TextOption({"out", "FILE", "The file to write", {}, 'o', true});
const auto kNoCompress = Flag("no-compress", "Write a larger file sooner");

absl::StatusOr<int> RunMerge(const Arguments& arguments) {
  const std::vector<std::string>& named = arguments.operands;
  MergeOptions options = {{}, *arguments.Get(kMergedFile), !arguments.Has(kNoCompress)};
  options.values = !arguments.Has(kNoValuesOption);
  ASSIGN_OR_RETURN(options.inputs, ResolveInputs(named));
  // An earlier output that lies in a directory of inputs is replaced, not added to.
  const auto is_output = [&](const std::string& path) {
    std::error_code absent;
    return std::filesystem::equivalent(path, options.output, absent);
  };
  if (options.inputs.size() > 1 && std::ranges::none_of(named, is_output))
    std::erase_if(options.inputs, is_output);

  ASSIGN_OR_RETURN(const MergeResult result, MergeFiles(options));
  const int status = FinishView(result.warnings);
  Say(absl::StrCat("wrote ", Printable(options.output), " (", FormatBytes(result.bytes),
                   "): ", FormatCount(result.process_count, "process", "processes"), " from ",
                   FormatCount(options.inputs.size(), "file")));
  return status;
}

}  // namespace

Command MergeCommand() {
  return {
      .name = "merge",
      .summary = "Write many recordings as one self-contained file",
      .description =
          "Nothing is lost: processes, threads and timelines stay apart, and the file opens on a "
          "machine that lacks the programs. Merged files can be merged again.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = {kMergedFile, kNoCompress, kNoValuesOption},
      .examples = {{"callspan merge -o job.cspan ranks/", "One file for all ranks of a job"}},
      .run = RunMerge,
  };
}

}  // namespace callspan::cli
