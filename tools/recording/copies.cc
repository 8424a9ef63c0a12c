// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/copies.h"

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "tools/recording/clock.h"

namespace callspan {

void KeepFurthestCopies(std::vector<ProcessIndex>& processes) {
  std::map<std::string, size_t> processes_in_file;
  for (const ProcessIndex& process : processes) ++processes_in_file[process.path];
  // File dates cannot choose, since a running program's stores do not change the date of its file.
  // Of equal copies, that in a merged file is best: it has the names, and keeps the file whole.
  const auto reach = [&](const ProcessIndex& process) {
    return std::tuple((process.header.flags & format::kExited) != 0, process.running,
                      LatestReading(process.header).monotonic_ns, processes_in_file[process.path],
                      process.Chunks(format::ChunkKind::kSymbols).size(), process.file_length);
  };
  std::vector<ProcessIndex> kept;
  std::map<std::pair<std::string, uint64_t>, size_t> places;
  for (ProcessIndex& process : processes) {
    const auto [place, added] =
        places.try_emplace({process.Identity(), process.header.start_realtime_ns}, kept.size());
    if (added) {
      kept.push_back(std::move(process));
    } else if (reach(process) > reach(kept[place->second])) {
      kept[place->second] = std::move(process);
    }
  }
  processes = std::move(kept);
}

std::vector<std::string> WithoutCopies(const std::vector<std::string>& paths) {
  if (paths.size() <= 1) return paths;
  std::set<std::string> needed;
  std::vector<ProcessIndex> processes;
  for (const std::string& path : paths) {
    Warnings warnings;
    absl::StatusOr<std::vector<ProcessIndex>> indexed = IndexFile(path, warnings);
    // A damaged file stays, to be reported, and displaces no other.
    if (!indexed.ok() || warnings.damaged()) {
      needed.insert(path);
      continue;
    }
    for (ProcessIndex& process : *indexed) processes.push_back(std::move(process));
  }
  KeepFurthestCopies(processes);
  for (const ProcessIndex& process : processes) needed.insert(process.path);
  std::vector<std::string> kept;
  for (const std::string& path : paths) {
    if (needed.erase(path) != 0) kept.push_back(path);
  }
  return kept;
}

}  // namespace callspan
