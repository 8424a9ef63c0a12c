// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/inputs.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "runtime/format/file.h"
#include "runtime/format/file_start.h"
#include "tools/base/errors.h"
#include "tools/base/input_file.h"
#include "tools/base/status_macros.h"
#include "tools/recording/live_recordings.h"
#include "tools/recording/runs.h"

namespace callspan {
namespace {

namespace fs = std::filesystem;

using Paths = std::vector<std::string>;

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
    if (path.ends_with(format::kFileExtension) && entry->is_regular_file(vanished))
      paths.push_back(path);
  }
  if (error) return Error("cannot list ", directory.string(), ": ", error.message());
  std::ranges::sort(paths);
  return paths;
}

absl::StatusOr<Paths> NewestRun() {
  ASSIGN_OR_RETURN(const Paths paths, ListRecordings("."));
  if (paths.empty()) {
    return Error("there is no recording (*", format::kFileExtension,
                 ") in this directory: make one with "
                 "`callspan run -- PROGRAM`, or name a file");
  }
  const auto date_of = [](const std::string& path) {
    std::error_code vanished;
    return std::pair(fs::last_write_time(path, vanished), path);
  };
  const std::string newest = std::ranges::max(paths, {}, date_of);
  return RunOfFile(newest, paths);
}

absl::StatusOr<Paths> Expand(const std::string& name) {
  if (const std::optional<uint32_t> pid = PidNamedBy(name)) {
    ASSIGN_OR_RETURN(const std::vector<LiveRecording> recordings, FindLiveRecordings(*pid));
    Paths paths;
    for (const LiveRecording& recording : recordings) paths.push_back(recording.path);
    return paths;
  }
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
    return Error("there is no recording (*", format::kFileExtension, ") in ", directory,
                 ": name a file, or "
                 "the directory that was given as CALLSPAN_OUT");
  }
  return paths;
}

// A reader ignores the bytes past a recording's length, and so all but the first of several that
// were joined. Other faults of the file are left for the reader to name.
absl::Status RefuseJoinedRecordings(const std::string& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return absl::OkStatus();
  const absl::StatusOr<InputFile> file = InputFile::Open(path);
  format::FileStart start = {};
  if (!file.ok() || file->Read(0, &start, sizeof(start)) != sizeof(start) || !start.IsRecording()) {
    return absl::OkStatus();
  }
  const absl::string_view magic(format::kMagic, sizeof(format::kMagic));
  std::string block(format::kChunkAlignment * 1024, '\0');
  for (uint64_t offset = start.file.length; offset < file->CurrentSize(); offset += block.size()) {
    const absl::string_view bytes(block.data(), file->Read(offset, block.data(), block.size()));
    const size_t found = bytes.find(magic);
    if (found == absl::string_view::npos) continue;
    return Error(path, " holds recordings that were joined end to end, as by `cat`: name the ",
                 "originals, or join them with `callspan merge`. `head -c ", offset + found,
                 "` gives back the first, and `tail -c +", offset + found + 1, "` the rest");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Paths> ResolveInputs(const Paths& names) {
  Paths all;
  if (names.empty()) {
    ASSIGN_OR_RETURN(all, NewestRun());
  }
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const Paths paths, Expand(name));
    all.insert(all.end(), paths.begin(), paths.end());
  }
  for (const std::string& path : all) RETURN_IF_ERROR(RefuseJoinedRecordings(path));
  return all;
}

}  // namespace callspan
