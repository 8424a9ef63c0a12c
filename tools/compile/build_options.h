// SPDX-License-Identifier: Apache-2.0
// The --callspan- options of the compiler wrapper.
#ifndef CALLSPAN_TOOLS_COMPILE_BUILD_OPTIONS_H_
#define CALLSPAN_TOOLS_COMPILE_BUILD_OPTIONS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "tools/process/words.h"

namespace callspan {

enum class Language { kC, kCxx };
enum class Frontend { kPass, kFunctions, kXray };
inline constexpr const char* kFrontendNames[] = {"pass", "functions", "xray"};

inline constexpr char kBuildOptionPrefix[] = "--callspan-";

struct BuildOptions {
  std::optional<Frontend> frontend;
  std::string compiler;
  std::string runtime_dir;  // For a runtime that was built for another machine.
  // Lists of selectors, one for each time that the option was given.
  Words include;
  Words exclude;
  Words lines;
  Words values;

  bool has_selectors() const { return !include.empty() || !exclude.empty(); }
};

// Removes the options from `words`.
absl::StatusOr<BuildOptions> TakeBuildOptions(Words& words);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_BUILD_OPTIONS_H_
