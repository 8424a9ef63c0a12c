// SPDX-License-Identifier: Apache-2.0
#include "tools/report/path_report.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tools/base/text.h"

namespace callspan {
namespace {

constexpr absl::string_view kPathSeparator = " > ";
constexpr absl::string_view kPathGap = "...";

std::string ShortenPath(absl::string_view path, size_t width) {
  std::string shown(path);
  while (DisplayWidth(shown) > width) {
    const size_t end_of_first = path.find(kPathSeparator);
    if (end_of_first == absl::string_view::npos) break;
    path.remove_prefix(end_of_first + kPathSeparator.size());
    if (!absl::StartsWith(path, kPathGap)) shown = absl::StrCat(kPathGap, kPathSeparator, path);
  }
  return ShortenMiddle(shown, width);
}

}  // namespace

std::string PathText(const Profile& profile, const std::vector<FunctionId>& path) {
  constexpr size_t kOuter = 2;
  constexpr size_t kInner = 5;
  std::vector<std::string> names;
  for (size_t i = 0; i < path.size(); ++i) {
    if (i == kOuter && path.size() > kOuter + kInner + 1) {
      names.emplace_back(kPathGap);
      i = path.size() - kInner;
    }
    names.push_back(Printable(profile.functions[path[i]].label));
  }
  return absl::StrJoin(names, kPathSeparator);
}

Column PathColumn(const std::string& title) { return {title, Align::kLeft, ShortenPath}; }

void WritePath(const Profile& profile, const std::vector<FunctionId>& path, JsonWriter& json) {
  json.Key("path").BeginArray();
  for (const FunctionId function : path) json.Value(profile.functions[function].name);
  json.EndArray().Key("path_ids").BeginArray();
  for (const FunctionId function : path) json.Value(uint32_t{function});
  json.EndArray();
}

}  // namespace callspan
