// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/output.h"

#include <algorithm>
#include <filesystem>

#include "runtime/format/file.h"
#include "tools/base/errors.h"
#include "tools/base/interrupts.h"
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

}  // namespace

absl::StatusOr<OutputFile> CreateOutput(const Profile& profile, const std::string& path) {
  RETURN_IF_ERROR(CheckNotInput(profile, path));
  ASSIGN_OR_RETURN(OutputFile out, OutputFile::Create(path));
  RemoveIfInterrupted(out.temporary_path());
  return out;
}

}  // namespace callspan::cli
