// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/live_recordings.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "tools/base/errors.h"
#include "tools/base/input_file.h"
#include "tools/base/text.h"
#include "tools/recording/proc_files.h"
#include "tools/recording/runs.h"

namespace callspan {
namespace {

using format::FileStart;

constexpr char kDeleted[] = " (deleted)";

// A forked child has its parent's file mapped too.
std::optional<LiveRecording> OwnRecording(uint32_t pid) {
  for (const std::string& mapped : SharedFiles(pid).value_or(std::set<std::string>())) {
    // In a container the path starts at the process's root; after a mere chroot, at ours.
    for (const std::string& path : {ProcPath(pid, "root") + mapped, mapped}) {
      const std::optional<FileStart> start = ReadFileStart(path);
      if (!start || start->process.pid != InnerPid(pid)) continue;
      std::error_code absent;
      return LiveRecording{pid, start->process.pid,
                           std::filesystem::equivalent(path, mapped, absent) ? mapped : path};
    }
  }
  return std::nullopt;
}

bool IsCallspanRun(uint32_t pid) {
  std::ifstream words(ProcPath(pid, "cmdline"));
  std::string program;
  std::string verb;
  std::getline(std::getline(words, program, '\0'), verb, '\0');
  return BaseName(program).starts_with("callspan") && absl::AsciiStrToLower(verb) == "run";
}

std::vector<uint32_t> Descendants(uint32_t ancestor) {
  std::multimap<uint32_t, uint32_t> children;
  for (const uint32_t pid : NumberedEntries("/proc")) {
    uint32_t parent = 0;
    if (absl::SimpleAtoi(StatusField(pid, "PPid"), &parent)) children.emplace(parent, pid);
  }
  std::vector<uint32_t> found = {ancestor};
  for (size_t i = 0; i < found.size(); ++i) {
    while (const auto child = children.extract(found[i])) found.push_back(child.mapped());
  }
  found.erase(found.begin());
  return found;
}

absl::Status NotRecordingError(uint32_t pid) {
  for (const std::string& path : SharedFiles(pid).value_or(std::set<std::string>())) {
    if (!path.ends_with(absl::StrCat(format::kFileExtension, kDeleted))) continue;
    return Error("the recording of process ", pid, " is gone: ", Printable(path),
                 ". Start the program again, and leave its file in place while it runs");
  }
  return Error("process ", pid,
               " is not recording. Use `callspan attach`; or start the program with `callspan run "
               "--start=paused`, and give the pid of either");
}

}  // namespace

absl::StatusOr<std::vector<LiveRecording>> FindLiveRecordings(uint32_t pid) {
  struct stat process{};
  if (stat(ProcPath(pid, "").c_str(), &process) != 0) {
    return Error("there is no process ", pid, ": `ps` lists those that are running");
  }
  if (geteuid() != 0 && process.st_uid != geteuid()) {
    return Error("process ", pid, " belongs to another user: only its owner can read or steer it");
  }
  std::vector<LiveRecording> recordings;
  for (const uint32_t candidate : IsCallspanRun(pid) ? Descendants(pid) : std::vector{pid}) {
    if (const auto recording = OwnRecording(candidate)) recordings.push_back(*recording);
  }
  if (recordings.empty()) return NotRecordingError(pid);
  return recordings;
}

std::optional<uint32_t> PidNamedBy(const std::string& input) {
  uint32_t pid = 0;
  std::error_code absent;
  if (!absl::SimpleAtoi(input, &pid) || std::filesystem::exists(input, absent) ||
      std::filesystem::exists(input + kPartsSuffix, absent)) {
    return std::nullopt;
  }
  return pid;
}

std::optional<FileStart> ReadFileStart(const std::string& path) {
  // The program may have mapped a device, which merely opening can disturb.
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  const absl::StatusOr<InputFile> file = InputFile::Open(path);
  FileStart start = {};
  if (!file.ok() || file->Read(0, &start, sizeof(start)) != sizeof(start) || !start.IsRecording() ||
      start.file.version != format::kVersion) {
    return std::nullopt;
  }
  return start;
}

}  // namespace callspan
