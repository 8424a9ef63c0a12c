// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/runs.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tools/recording/clock.h"
#include "tools/recording/file_index.h"

namespace callspan {
namespace {

// What ties a file to the others of its run.
struct File {
  std::string path;
  // The file is kin to one that offers what it seeks.
  std::vector<std::string> offers = {};
  std::vector<std::string> seeks = {};
  format::Mode mode = format::Mode::kOff;
  std::set<int32_t> ranks = {};
  std::string launcher = {};  // The parent of its first MPI rank.
  uint64_t start_ns = ~uint64_t{0};
  uint64_t end_ns = 0;
};

// Files that are known so far to be of one run.
struct Run {
  std::vector<const File*> files = {};  // The first is the earliest.
  std::set<int32_t> ranks = {};
  uint64_t end_ns = 0;

  const File& first() const { return *files.front(); }

  void Add(const File& file) {
    files.push_back(&file);
    ranks.insert(file.ranks.begin(), file.ranks.end());
    end_ns = std::max(end_ns, file.end_ns);
  }

  // Takes the files of `later`, unless the two cannot be ranks of one job.
  bool TakeRanksOf(Run& later) {
    const auto has = [&](int32_t rank) { return ranks.contains(rank); };
    if (first().mode != later.first().mode || std::ranges::any_of(later.ranks, has)) return false;
    for (const File* file : std::exchange(later, {}).files) Add(*file);
    return true;
  }
};

File Describe(const std::string& path) {
  File file = {path};
  Warnings found_again_when_loading;
  const auto processes = IndexFile(path, found_again_when_loading);
  if (!processes.ok()) return file;
  const auto relate = [&](const std::string& offer, const std::string& seek) {
    file.offers.push_back(offer);
    file.seeks.push_back(seek);
  };
  for (const ProcessIndex& process : *processes) {
    const format::Process& header = process.header;
    const std::string self = process.Identity();
    const std::string parent = process.ParentIdentity();
    const std::string run = absl::StrCat("run ", header.run_id);
    if (header.run_id != 0) relate(run, run);
    // Each `callspan attach` to a process is a run of its own.
    if ((header.flags & format::kDetached) == 0) {
      relate("is " + self, "is " + self);
      relate("child of " + parent, "is " + parent);
      file.seeks.push_back("child of " + self);
    }
    file.mode = header.mode;
    file.start_ns = std::min(file.start_ns, header.start_realtime_ns);
    file.end_ns = std::max(file.end_ns, Clock(header, 0).TimeNs(LatestReading(header).ticks));
    if (header.rank < 0) continue;
    if (file.ranks.empty()) file.launcher = parent;
    file.ranks.insert(header.rank);
  }
  return file;
}

// In order of their start.
std::vector<File> DescribeAll(const std::vector<std::string>& paths) {
  std::vector<File> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back(Describe(path));
  std::ranges::stable_sort(files, {}, &File::start_ns);
  return files;
}

// Joins the files that share a run id or a process, or are of a parent and its child.
std::vector<Run> GroupByKinship(const std::vector<File>& files) {
  std::map<std::string, std::vector<size_t>> offered;
  for (size_t i = 0; i < files.size(); ++i) {
    for (const std::string& offer : files[i].offers) offered[offer].push_back(i);
  }
  std::vector<Run> runs;
  std::vector<bool> placed(files.size());
  for (size_t first = 0; first < files.size(); ++first) {
    if (placed[first]) continue;
    Run& run = runs.emplace_back();
    for (std::vector<size_t> pending = {first}; !pending.empty();) {
      const size_t next = pending.back();
      pending.pop_back();
      if (placed[next]) continue;
      placed[next] = true;
      run.Add(files[next]);
      for (const std::string& seek : files[next].seeks) {
        if (const auto found = offered.extract(seek)) {
          pending.insert(pending.end(), found.mapped().begin(), found.mapped().end());
        }
      }
    }
  }
  return runs;
}

// The directory that the file is in, or will be in once its `callspan run` has ended.
std::string DirectoryOf(const File& file) {
  const std::filesystem::path parent = std::filesystem::path(file.path).parent_path();
  return parent.string().ends_with(kPartsSuffix) ? parent.parent_path() : parent;
}

// Each MPI rank has a run id of its own. `runs` are those with ranks in one directory, by start.
void JoinRanks(const std::vector<Run*>& runs) {
  // The sure signs go first, so that the first rank of a job cannot join an earlier, smaller job.
  std::map<std::string, Run*> by_launcher;
  std::vector<Run*> running;
  for (Run* run : runs) {
    const File& first = run->first();
    std::erase_if(running, [&](const Run* job) { return job->end_ns < first.start_ns; });
    Run*& sibling = by_launcher[first.launcher];
    if (sibling != nullptr && sibling->TakeRanksOf(*run)) continue;
    const auto joined = std::find_if(running.rbegin(), running.rend(),
                                     [&](Run* job) { return job->TakeRanksOf(*run); });
    sibling = joined != running.rend() ? *joined : running.emplace_back(run);
  }
  // Brief ranks on hosts whose clocks differ share nothing but their directory.
  Run* previous = nullptr;
  for (Run* run : runs) {
    if (!run->files.empty() && (previous == nullptr || !previous->TakeRanksOf(*run)))
      previous = run;
  }
}

std::vector<Run> FindRuns(const std::vector<File>& files) {
  std::vector<Run> runs = GroupByKinship(files);
  std::map<std::string, std::vector<Run*>> with_ranks;
  for (Run& run : runs) {
    if (!run.ranks.empty()) with_ranks[DirectoryOf(run.first())].push_back(&run);
  }
  for (const auto& [directory, neighbors] : with_ranks) JoinRanks(neighbors);
  std::erase_if(runs, [](const Run& run) { return run.files.empty(); });
  return runs;
}

std::vector<std::string> SortedPaths(const std::vector<const File*>& files) {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const File* file : files) paths.push_back(file->path);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::vector<std::vector<std::string>> GroupIntoRuns(const std::vector<std::string>& paths) {
  const std::vector<File> files = DescribeAll(paths);
  std::vector<std::vector<std::string>> runs;
  for (const Run& run : FindRuns(files)) runs.push_back(SortedPaths(run.files));
  return runs;
}

std::vector<std::string> RunOfFile(const std::string& path, const std::vector<std::string>& paths) {
  const std::vector<File> files = DescribeAll(paths);
  const std::vector<Run> runs = FindRuns(files);
  return SortedPaths(std::ranges::find_if(runs, [&](const Run& run) {
                       return std::ranges::count(run.files, path, &File::path) != 0;
                     })->files);
}

}  // namespace callspan
