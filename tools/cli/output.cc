// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <filesystem>

#include "runtime/format/file.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"

namespace callspan::cli {
namespace {

absl::Status CheckNotInput(const Profile& profile, const std::string& path) {
  const auto is_output = [&](const Process& process) {
    std::error_code absent;
    return std::filesystem::equivalent(process.path, path, absent);
  };
  if (!path.ends_with(format::kFileExtension) &&
      std::ranges::none_of(profile.processes, is_output)) {
    return absl::OkStatus();
  }
  return Error("-o names the file to write, and ", path, " is the name of a recording");
}

// A timeline may be gigabytes, which Ctrl-C should not leave behind.
void RemoveIfInterrupted(const std::string& path) {
  static char doomed[PATH_MAX];
  path.copy(doomed, sizeof(doomed) - 1);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(number, [](int received) {
      unlink(doomed);
      std::signal(received, SIG_DFL);
      std::raise(received);
    });
    if (before == SIG_IGN) std::signal(number, SIG_IGN);
  }
  // Going over `ulimit -f` is then an error like any other.
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace

absl::StatusOr<OutputFile> CreateOutput(const Profile& profile, const std::string& path) {
  RETURN_IF_ERROR(CheckNotInput(profile, path));
  ASSIGN_OR_RETURN(OutputFile out, OutputFile::Create(path));
  RemoveIfInterrupted(out.temporary_path());
  return out;
}

}  // namespace callspan::cli
