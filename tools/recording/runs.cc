// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/runs.h"

#include <algorithm>
#include <map>
#include <set>

#include "tools/base/status_macros.h"
#include "tools/recording/file_index.h"
#include "tools/recording/inputs.h"

namespace callspan {
namespace {

struct Run {
  std::vector<std::string> paths;
  std::set<int32_t> ranks;
  uint64_t start_ns = ~uint64_t{0};
};

absl::StatusOr<std::vector<Run>> GroupByRunId(const std::vector<std::string>& paths) {
  std::map<uint64_t, Run> by_id;
  Warnings found_again_when_loading;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(const std::vector<ProcessIndex> processes,
                     IndexFile(path, found_again_when_loading));
    Run& run = by_id[processes[0].header.run_id];
    run.paths.push_back(path);
    for (const ProcessIndex& process : processes) {
      run.ranks.insert(process.header.rank);
      run.start_ns = std::min(run.start_ns, process.header.start_realtime_ns);
    }
  }
  std::vector<Run> runs;
  runs.reserve(by_id.size());
  for (auto& [id, run] : by_id) runs.push_back(std::move(run));
  std::ranges::stable_sort(runs, {}, &Run::start_ns);
  return runs;
}

}  // namespace

absl::StatusOr<std::vector<std::vector<std::string>>> GroupIntoRuns(
    const std::vector<std::string>& names) {
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ResolveInputs(names));
  ASSIGN_OR_RETURN(std::vector<Run> runs, GroupByRunId(paths));
  std::vector<std::vector<std::string>> files;
  // Each rank has a run id of its own. A directory's second rank 3 belongs to its second job.
  std::map<std::pair<std::string, int32_t>, size_t> times_seen;
  std::map<std::pair<std::string, size_t>, size_t> jobs;
  for (const Run& run : runs) {
    size_t position = files.size();
    if (const int32_t rank = *run.ranks.begin(); run.ranks.size() == 1 && rank >= 0) {
      const std::string folder = run.paths[0].substr(0, run.paths[0].rfind('/') + 1);
      position = jobs.try_emplace({folder, times_seen[{folder, rank}]++}, position).first->second;
    }
    if (position == files.size()) files.emplace_back();
    files[position].insert(files[position].end(), run.paths.begin(), run.paths.end());
  }
  return files;
}

}  // namespace callspan
