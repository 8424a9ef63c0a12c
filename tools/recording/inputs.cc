// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/inputs.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/clock.h"
#include "tools/recording/file_index.h"

namespace callspan {
namespace {

namespace fs = std::filesystem;

using Paths = std::vector<std::string>;

constexpr char kExtension[] = ".cspan";

// The recordings in a directory, and those of any `callspan run` that is under way there.
absl::StatusOr<Paths> ListRecordings(const fs::path& directory) {
  Paths paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(directory,
                                              fs::directory_options::skip_permission_denied, error);
       !error && entry != fs::end(entry); entry.increment(error)) {
    const std::string path = entry->path().lexically_normal();
    if (entry.depth() > 0 || !path.ends_with(kPartsSuffix)) entry.disable_recursion_pending();
    std::error_code vanished;
    if (path.ends_with(kExtension) && entry->is_regular_file(vanished)) paths.push_back(path);
  }
  if (error) return Error("cannot list ", directory.string(), ": ", error.message());
  std::ranges::sort(paths);
  return paths;
}

// What ties a file to others of its run.
struct Candidate {
  std::string path;
  std::vector<std::string> recordings;  // One for each process: equal in a copy of it.
  std::vector<std::string> offers;
  std::vector<std::string> seeks;  // It is related to a file that offers one of these.
  bool has_rank = false;
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  uint64_t latest_ns = 0;  // Of any of its processes, ranked or not.
};

Candidate Describe(const std::string& path) {
  Candidate candidate;
  candidate.path = path;
  Warnings unused;
  const absl::StatusOr<std::vector<ProcessIndex>> processes = IndexFile(path, unused);
  if (!processes.ok()) return candidate;
  const auto relate = [&](const std::string& offer, const std::string& seek) {
    candidate.offers.push_back(offer);
    candidate.seeks.push_back(seek);
  };
  for (const ProcessIndex& process : *processes) {
    const format::Process& header = process.header;
    const std::string self = process.Identity();
    const std::string parent = process.ParentIdentity();
    candidate.recordings.push_back(absl::StrCat(self, " ", header.start_realtime_ns));
    if (header.run_id != 0)
      relate(absl::StrCat("run ", header.run_id), absl::StrCat("run ", header.run_id));
    relate("is " + self, "is " + self);
    relate("child of " + parent, "is " + parent);
    candidate.seeks.push_back("child of " + self);
    const uint64_t end_ns = Clock(header, 0).TimeNs(LatestReading(header).ticks);
    candidate.latest_ns = std::max(candidate.latest_ns, end_ns);
    if (header.rank < 0) continue;
    relate("rank under " + parent, "rank under " + parent);
    candidate.has_rank = true;
    candidate.start_ns = header.start_realtime_ns;
    candidate.end_ns = end_ns;
  }
  return candidate;
}

// Marks the files that belong to the run of the first.
std::vector<bool> FindRun(const std::vector<Candidate>& candidates) {
  std::map<std::string, std::vector<size_t>> offered;
  std::vector<size_t> pending = {0};
  const Candidate& newest = candidates[0];
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Candidate& other = candidates[i];
    for (const std::string& offer : other.offers) offered[offer].push_back(i);
    // Ranks on different hosts share nothing but their time.
    if (newest.has_rank && other.has_rank && other.start_ns <= newest.end_ns &&
        newest.start_ns <= other.end_ns) {
      pending.push_back(i);
    }
  }
  std::vector<bool> in_run(candidates.size());
  while (!pending.empty()) {
    const size_t next = pending.back();
    pending.pop_back();
    if (in_run[next]) continue;
    in_run[next] = true;
    for (const std::string& seek : candidates[next].seeks) {
      if (const auto found = offered.extract(seek)) {
        pending.insert(pending.end(), found.mapped().begin(), found.mapped().end());
      }
    }
  }
  return in_run;
}

absl::StatusOr<Paths> NewestRun() {
  ASSIGN_OR_RETURN(const Paths paths, ListRecordings("."));
  if (paths.empty()) {
    return Error("there is no recording (*", kExtension,
                 ") in this directory: make one with "
                 "`callspan run -- PROGRAM`, or name a file");
  }
  std::vector<std::pair<fs::file_time_type, std::string>> newest_first;
  for (const std::string& path : paths) {
    std::error_code vanished;
    newest_first.emplace_back(fs::last_write_time(path, vanished), path);
  }
  std::ranges::sort(newest_first, std::greater());
  std::vector<Candidate> candidates;
  for (const auto& [time, path] : newest_first) candidates.push_back(Describe(path));

  const std::vector<bool> in_run = FindRun(candidates);
  std::vector<const Candidate*> members;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (in_run[i]) members.push_back(&candidates[i]);
  }
  // A merged file or a saved copy may lie beside the original, whose stores do not change its date.
  std::ranges::stable_sort(members, std::greater(), &Candidate::latest_ns);
  Paths run;
  std::set<std::string> taken;
  for (const Candidate* member : members) {
    const auto is_taken = [&](const std::string& recording) { return taken.contains(recording); };
    if (std::ranges::any_of(member->recordings, is_taken)) continue;
    taken.insert(member->recordings.begin(), member->recordings.end());
    run.push_back(member->path);
  }
  std::ranges::sort(run);
  return run;
}

absl::StatusOr<Paths> Expand(const std::string& name) {
  std::error_code error;
  const bool absent = !fs::exists(name, error) && !error;
  const std::string directory = absent ? name + kPartsSuffix : name;
  if (!fs::is_directory(directory, error)) {
    if (!absent) return Paths{name};
    return Error(name, " does not exist: check the name, or record it with `callspan run -o ", name,
                 " -- PROGRAM`");
  }
  ASSIGN_OR_RETURN(Paths paths, ListRecordings(directory));
  if (paths.empty()) {
    return Error("there is no recording (*", kExtension, ") in ", directory,
                 ": name a file, or "
                 "the directory that was given as CALLSPAN_OUT");
  }
  return paths;
}

}  // namespace

absl::StatusOr<Paths> ResolveInputs(const Paths& names) {
  if (names.empty()) return NewestRun();
  Paths all;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const Paths paths, Expand(name));
    all.insert(all.end(), paths.begin(), paths.end());
  }
  return all;
}

}  // namespace callspan
