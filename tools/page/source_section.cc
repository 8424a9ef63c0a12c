// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <map>

#include "absl/strings/str_join.h"
#include "tools/page/columns.h"
#include "tools/page/sections.h"
#include "tools/totals/function_stats.h"
#include "tools/totals/line_costs.h"

namespace callspan::page {
namespace {

// Deflated, this is some 4 MB of the page.
constexpr size_t kMaxTextBytes = size_t{16} << 20;

struct File {
  std::string path;
  std::vector<LineCost> lines = {};
  uint64_t self_ns = 0;
};

// Hottest first.
std::vector<File> GroupByFile(const Profile& profile, std::vector<LineCost> lines) {
  std::vector<File> files;
  std::map<std::string, size_t> positions;
  for (LineCost& line : lines) {
    if (line.file.empty() || line.line == 0) continue;
    const auto [position, added] = positions.try_emplace(line.file, files.size());
    if (added) files.push_back({line.file});
    files[position->second].self_ns += profile.has.TimeNs(line.costs.self);
    files[position->second].lines.push_back(std::move(line));
  }
  // A function may have no line with costs, and still a file to be shown in.
  for (const FunctionRow& row : FunctionCosts(profile)) {
    const std::string& path = profile.functions[row.function].file;
    if (!path.empty() && positions.try_emplace(path, files.size()).second) files.push_back({path});
  }
  std::ranges::stable_sort(files, std::greater(), &File::self_ns);
  return files;
}

struct Text {
  std::optional<std::string> text;
  std::string problem;
};

Text TextOf(const Subject& subject, const std::string& path, size_t& bytes_left) {
  if (!subject.options.source_text) return {{}, "The text was left out by --no-source."};
  const auto stamp = subject.profile.source_stamps.find(path);
  const SourceText source =
      LoadSource(path, stamp == subject.profile.source_stamps.end() ? SourceStamp() : stamp->second,
                 subject.options.source_map);
  if (source.state == SourceText::State::kMissing) {
    return {{}, source.path + " was not found. If it has moved, give --source-map OLD=NEW."};
  }
  if (source.state == SourceText::State::kChanged) {
    return {{}, source.path + " has changed since it was compiled, so its text is not shown."};
  }
  std::string text = absl::StrJoin(source.lines, "\n");
  if (text.size() > bytes_left) return {{}, "The text was left out to keep the page small."};
  bytes_left -= text.size();
  return {std::move(text), ""};
}

}  // namespace

std::string SourceSection(const Subject& subject) {
  const Profile& profile = subject.merged;
  const absl::Status by_line = RequireLines(profile);
  std::vector<LineCost> lines = by_line.ok() ? LineCosts(profile) : FunctionsAsLines(profile);
  uint64_t without_source = 0;
  for (const LineCost& line : lines) {
    if (line.function == kNoFunction) without_source += line.costs.self.samples;
  }
  const std::vector<File> files = GroupByFile(profile, std::move(lines));
  size_t bytes_left = kMaxTextBytes;
  return SectionElement("source", [&](JsonWriter& json) {
    json.Field("whyNoLines", by_line.message()).Field("samplesWithoutSource", without_source);
    WriteObjects(json, "files", files, [&](const File& file) {
      const auto [text, problem] = TextOf(subject, file.path, bytes_left);
      json.Field("path", file.path).Field("text", text).Field("problem", problem);
      WriteColumn(json, "line", file.lines, &LineCost::line);
      WriteColumn(json, "fn", file.lines, &LineCost::function);
      WriteCosts(json, {profile.has, subject.marks, SortKey::kSelf}, file.lines);
    });
  });
}

}  // namespace callspan::page
