// SPDX-License-Identifier: Apache-2.0
#include "tools/run/no_recording.h"

#include <elf.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/match.h"
#include "tools/base/mapped_file.h"
#include "tools/process/process.h"

namespace callspan {
namespace {

bool IsPrivileged(const std::string& path) {
  struct stat info;
  return stat(path.c_str(), &info) == 0 && (info.st_mode & (S_ISUID | S_ISGID)) != 0;
}

template <typename Struct>
bool Read(absl::string_view file, uint64_t offset, Struct& value) {
  if (offset > file.size() || file.size() - offset < sizeof(value)) return false;
  std::memcpy(&value, file.data() + offset, sizeof(value));
  return true;
}

bool IsStatic(absl::string_view file) {
  Elf64_Ehdr header;
  if (!absl::StartsWith(file, ELFMAG) || !Read(file, 0, header)) return false;
  for (int index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr segment;
    if (!Read(file, header.e_phoff + index * sizeof(segment), segment)) return false;
    if (segment.p_type == PT_INTERP) return false;
  }
  return true;
}

// The runtime holds the names of its variables, even in a stripped program.
bool HasRuntime(const std::string& program) {
  const absl::StatusOr<MappedFile> mapped = MappedFile::Open(FindProgram(program).value_or(""));
  return mapped.ok() && absl::StartsWith(mapped->bytes(), ELFMAG) &&
         absl::StrContains(mapped->bytes(), "CALLSPAN_SAMPLE_INTERVAL");
}

}  // namespace

std::string WhyNothingWasRecorded(const Words& command, Source source) {
  const std::string& program = command[0];
  if (const auto built = std::ranges::find_if(command, HasRuntime);
      built != command.begin() && built != command.end()) {
    return absl::StrCat(*built, " has the runtime, but ", program,
                        " did not start it, or cleared the CALLSPAN_ variables from its "
                        "environment, as sudo and `env -i` do. Put `callspan run` after ",
                        program, ", directly before ", *built);
  }
  const std::string path = FindProgram(program).value_or(program);
  if (IsPrivileged(path)) {
    return program +
           " is set-user-ID or set-group-ID, and such programs never record. Run a copy "
           "without those bits";
  }
  const absl::StatusOr<MappedFile> mapped = MappedFile::Open(path);
  const absl::string_view file = mapped.ok() ? mapped->bytes() : "";
  const bool is_elf = absl::StartsWith(file, ELFMAG);
  if (HasRuntime(program)) {
    return program + " has the runtime, but did not start a recording";
  }
  if (IsStatic(file) && source == Source::kImports) {
    return program +
           " is linked statically, so its library calls, locks and allocations cannot be "
           "recorded. Link it without -static";
  }
  if (IsStatic(file)) {
    return program +
           " is linked statically and has no runtime, so none can be loaded into it. "
           "Link it with `callspan cc` or `callspan c++`, or without -static";
  }
  if (source != Source::kProbes) {
    return "the runtime was not loaded into " + program +
           ". Link it with `callspan cc` or `callspan c++`";
  }
  return program +
         (is_elf ? " has no probes"
                 : " started no program that has probes, or cleared its environment") +
         ". Build with `callspan cc` or `callspan c++`, or sample it as it is with "
         "`callspan run --mode=sample`";
}

}  // namespace callspan
