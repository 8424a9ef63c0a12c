// SPDX-License-Identifier: Apache-2.0
// The text of source files, given only if it is still the text that was compiled.
#ifndef CALLSPAN_TOOLS_SYMBOLS_SOURCE_FILES_H_
#define CALLSPAN_TOOLS_SYMBOLS_SOURCE_FILES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace callspan {

// What is known of a source file as it was compiled.
struct SourceStamp {
  uint64_t built_realtime_ns = 0;    // When its module was linked; zero if unknown.
  std::optional<uint32_t> checksum;  // Taken while the file was no newer than that.
};

// Zero if the file cannot be found.
uint64_t ModificationTimeNs(const std::string& path);

SourceStamp StampSource(const std::string& path, uint64_t built_realtime_ns);

// Says where source directories have moved.
class SourceMap {
 public:
  // Each rule is OLD=NEW. The longest OLD that is a directory of the path, or all of it, applies.
  static absl::StatusOr<SourceMap> Parse(const std::vector<std::string>& rules);

  std::string Apply(const std::string& path) const;

 private:
  std::vector<std::pair<std::string, std::string>> rules_;
};

struct SourceText {
  enum class State { kFound, kMissing, kChanged };

  State state = State::kMissing;
  std::string path;                // Where it was looked for.
  std::vector<std::string> lines;  // Without line ends; empty unless found.
};

SourceText LoadSource(const std::string& path, const SourceStamp& stamp, const SourceMap& map);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_SYMBOLS_SOURCE_FILES_H_
