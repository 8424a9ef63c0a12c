// SPDX-License-Identifier: Apache-2.0
#include "tools/symbols/source_files.h"

#include <sys/stat.h>
#include <zlib.h>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tools/base/errors.h"
#include "tools/base/mapped_file.h"

namespace callspan {
namespace {

// The lines of a regular file, whatever its line ends and byte order mark.
std::optional<std::vector<std::string>> ReadLines(const std::string& path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const absl::StatusOr<MappedFile> file = MappedFile::Open(path);
  if (!file.ok()) return std::nullopt;
  absl::string_view text = file->bytes();
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  absl::ConsumeSuffix(&text, "\n");
  std::vector<std::string> lines;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    lines.emplace_back(absl::StripSuffix(line, "\r"));
  }
  return lines;
}

uint32_t Checksum(const std::vector<std::string>& lines) {
  uLong checksum = 0;
  for (const std::string& line : lines) {
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(line.c_str()), line.size() + 1);
  }
  return checksum;
}

std::string WithoutFinalSlashes(absl::string_view path) {
  return std::string(path.substr(0, path.find_last_not_of('/') + 1));
}

}  // namespace

uint64_t ModificationTimeNs(const std::string& path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0) return 0;
  return status.st_mtim.tv_sec * uint64_t{1'000'000'000} + status.st_mtim.tv_nsec;
}

SourceStamp StampSource(const std::string& path, uint64_t built_realtime_ns) {
  SourceStamp stamp = {built_realtime_ns, std::nullopt};
  if (ModificationTimeNs(path) > built_realtime_ns) return stamp;
  if (const auto lines = ReadLines(path)) stamp.checksum = Checksum(*lines);
  return stamp;
}

absl::StatusOr<SourceMap> SourceMap::Parse(const std::vector<std::string>& rules) {
  SourceMap map;
  for (const std::string& rule : rules) {
    const std::pair<absl::string_view, absl::string_view> sides =
        absl::StrSplit(rule, absl::MaxSplits('=', 1));
    if (sides.first.empty() || sides.second.empty()) {
      return Error("--source-map takes OLD=NEW, such as /build/app=./app, not '", rule, "'");
    }
    map.rules_.emplace_back(WithoutFinalSlashes(sides.first), WithoutFinalSlashes(sides.second));
  }
  return map;
}

std::string SourceMap::Apply(const std::string& path) const {
  std::string result = path;
  size_t longest = 0;
  for (const auto& [from, to] : rules_) {
    if (from == "." && !absl::StartsWith(path, "/") && longest == 0) {
      result = absl::StrCat(to, "/", path);
    } else if (from.size() >= longest && (path == from || absl::StartsWith(path, from + "/"))) {
      longest = from.size();
      result = to + path.substr(from.size());
    }
  }
  return result;
}

SourceText LoadSource(const std::string& path, const SourceStamp& stamp, const SourceMap& map) {
  SourceText text;
  text.path = map.Apply(path);
  std::optional<std::vector<std::string>> lines = ReadLines(text.path);
  if (!lines.has_value()) return text;
  // The time of a file that was moved says nothing: copying renews it.
  const bool changed = stamp.checksum.has_value()
                           ? *stamp.checksum != Checksum(*lines)
                           : text.path == path && stamp.built_realtime_ns != 0 &&
                                 ModificationTimeNs(path) > stamp.built_realtime_ns;
  text.state = changed ? SourceText::State::kChanged : SourceText::State::kFound;
  if (!changed) text.lines = *std::move(lines);
  return text;
}

}  // namespace callspan
