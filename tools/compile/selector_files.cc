// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/selector_files.h"

#include <filesystem>
#include <functional>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/errors.h"
#include "tools/base/mapped_file.h"
#include "tools/base/status_macros.h"

namespace callspan {
namespace {

namespace fs = std::filesystem;

constexpr char kEmptyFile[] = "/dev/null";
// Linux takes 128 KiB in one variable or argument.
constexpr size_t kLongestValue = 100'000;

std::string SpelledOut(const select::SelectorList& list) {
  // A blank value would select everything.
  if (list.size() == 0) return absl::StrCat("@", kEmptyFile);
  Words texts;
  for (size_t i = 0; i < list.size(); ++i) texts.emplace_back(list.text(i));
  return absl::StrJoin(texts, ",");
}

}  // namespace

absl::StatusOr<SelectorFiles> SelectorFiles::Read(const BuildOptions& options) {
  SelectorFiles files;
  for (const auto& [name, values] : {std::pair{"include", &options.include},
                                     {"exclude", &options.exclude},
                                     {"lines", &options.lines},
                                     {"values", &options.values}}) {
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

absl::Status SelectorFiles::Pin(BuildOptions& options) {
  for (std::string& path : paths) path = fs::absolute(path);
  for (Words* values : {&options.include, &options.exclude, &options.lines, &options.values}) {
    for (std::string& value : *values) {
      select::Selectors selectors;
      if (const std::string problem = selectors.Parse(value); !problem.empty())
        return Error(problem);
      ASSIGN_OR_RETURN(value, PinSelectors(value, selectors.list(), false));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> PinSelectors(const std::string& value, const select::SelectorList& list,
                                         bool spell_out) {
  if (list.file_count() == 0) return value;
  std::vector<std::pair<std::string, std::string>> changes;
  bool has_pipe = false;
  for (size_t i = 0; i < list.file_count(); ++i) {
    const std::string file = list.file(i);
    std::error_code absent;
    has_pipe |= fs::is_other(file, absent) && file != kEmptyFile;
    const std::string anchored = "@\"" + fs::absolute(file).string() + "\"";
    bool named_here = false;
    for (const std::string& spelling : {"@" + file, "@\"" + file + "\""}) {
      changes.emplace_back(spelling, anchored);
      named_here |= absl::StrContains(value, spelling);
    }
    // A path inside another file cannot be rewritten.
    spell_out |= !named_here && !file.starts_with('/');
  }
  if (has_pipe || spell_out) {
    std::string selectors = SpelledOut(list);
    if (selectors.size() <= kLongestValue) return selectors;
    if (has_pipe) return Error("over 100 KB of selectors come from a pipe: put them in a file");
  }
  return absl::StrReplaceAll(value, changes);
}

}  // namespace callspan
