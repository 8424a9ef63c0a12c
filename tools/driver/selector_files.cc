// SPDX-License-Identifier: Apache-2.0
#include "tools/driver/selector_files.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string_view>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/mapped_file.h"
#include "tools/base/status_macros.h"

namespace callspan::driver {
namespace {

constexpr char kEmptyFile[] = "/dev/null";

}  // namespace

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

absl::StatusOr<std::string> PinSelectorFiles(const std::string& value, bool spell_out) {
  // Linux takes 128 KiB in one variable.
  constexpr size_t kLongestValue = 100'000;
  select::Selectors selectors;
  const std::string problem = selectors.Parse(value);
  const Words files = selectors.Files();
  const bool has_pipe = std::ranges::any_of(files, [](const std::string& file) {
    std::error_code absent;
    return std::filesystem::is_other(file, absent) && file != kEmptyFile;
  });
  if (!problem.empty()) return has_pipe ? Error(problem) : absl::StatusOr<std::string>(value);
  if (has_pipe || (spell_out && !files.empty())) {
    Words texts;
    for (size_t i = 0; i < selectors.list().size(); ++i) {
      texts.emplace_back(selectors.list().text(i));
    }
    // A blank value would select everything.
    if (texts.empty()) return absl::StrCat("@", kEmptyFile);
    std::string joined = absl::StrJoin(texts, ",");
    if (joined.size() <= kLongestValue) return joined;
    if (has_pipe) return Error("over 100 KB of selectors come from a pipe: put them in a file");
  }
  std::vector<std::pair<std::string, std::string>> changes;
  for (const std::string& file : files) {
    const std::string anchored = "@\"" + std::filesystem::absolute(file).string() + "\"";
    changes.insert(changes.end(), {{"@" + file, anchored}, {"@\"" + file + "\"", anchored}});
  }
  return absl::StrReplaceAll(value, changes);
}

}  // namespace callspan::driver
