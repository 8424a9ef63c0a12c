// SPDX-License-Identifier: Apache-2.0
#include "tools/driver/selector_files.h"

#include <functional>
#include <string_view>

#include "absl/strings/str_replace.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/mapped_file.h"
#include "tools/base/status_macros.h"

namespace callspan::driver {

absl::StatusOr<SelectorFiles> SelectorFiles::Read(const BuildOptions& options) {
  SelectorFiles files;
  for (const auto& [name, values] : {std::pair{"include", &options.include},
                                     {"exclude", &options.exclude},
                                     {"lines", &options.lines}}) {
    select::Selectors selectors;
    for (const std::string& value : *values) {
      const std::string problem = selectors.Parse(value);
      if (!problem.empty()) return Error(kBuildOptionPrefix, name, ": ", problem);
    }
    Append(files.paths, selectors.Files());
  }
  size_t hash = 0;
  for (const std::string& path : files.paths) {
    ASSIGN_OR_RETURN(const MappedFile file, MappedFile::Open(path));
    hash = hash * 31 + std::hash<std::string_view>()({file.bytes().data(), file.bytes().size()});
  }
  // It must be a valid line number.
  files.checksum = 1 + hash % INT32_MAX;
  return files;
}

Words SelectorFiles::ClangFlags() const {
  if (paths.empty()) return {};
  // Clang ignores the seed. A macro would not do, since caches hash only its effect.
  Words flags = {absl::StrCat("-frandom-seed=", checksum)};
  for (const std::string& path : paths) Append(flags, {"-Xclang", "-fdepfile-entry=" + path});
  return flags;
}

std::string SelectorFiles::LineMarkers() const {
  std::string markers;
  for (const std::string& path : paths) {
    absl::StrAppend(&markers, "# ", checksum, " \"",
                    absl::StrReplaceAll(path, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\"\n");
  }
  return markers;
}

}  // namespace callspan::driver
