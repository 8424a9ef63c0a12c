// SPDX-License-Identifier: Apache-2.0
// Selectors and a depth applied to call paths when reading, with the meaning that they have when
// recording.
#ifndef CALLSPAN_TOOLS_PROFILE_PATH_FILTER_H_
#define CALLSPAN_TOOLS_PROFILE_PATH_FILTER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/profile/function.h"
#include "tools/profile/function_selector.h"
#include "tools/recording/warnings.h"

namespace callspan {

struct PathOptions {
  // Lists of selectors; empty if not given.
  std::string include = {};
  std::string exclude = {};
  std::string exclude_subtree = {};
  std::string roots = {};
  uint32_t depth = ~uint32_t{0};
};

// Where a path has got to. A frame is shown if it raises the depth.
struct PathState {
  uint32_t depth = 0;
  bool hidden = false;  // Nothing below is shown.
};

class PathFilter {
 public:
  // Shows every frame.
  PathFilter() = default;
  static absl::StatusOr<PathFilter> Create(const PathOptions& options);

  // Matches the functions that were added since the last call.
  void Classify(const std::vector<Function>& functions);
  void WarnOfUnmatched(Warnings& warnings) const;

  bool has_roots() const { return roots_.given(); }
  bool has_selectors() const {
    return has_roots() || include_.given() || exclude_.given() || exclude_subtree_.given();
  }

  // A frame of kNoFunction is never shown.
  PathState Enter(PathState caller, FunctionId function) const {
    if (caller.hidden || function == kNoFunction) return caller;
    const uint8_t traits = function < traits_.size() ? traits_[function] : 0;
    if ((traits & kHidesSubtree) != 0 || caller.depth >= max_depth_) return {caller.depth, true};
    if ((traits & (caller.depth == 0 ? kLeftOut | kNotRoot : kLeftOut)) != 0) return caller;
    return {caller.depth + 1, false};
  }

 private:
  enum Traits : uint8_t { kLeftOut = 1, kNotRoot = 2, kHidesSubtree = 4 };

  FunctionSelector include_;
  FunctionSelector exclude_;
  FunctionSelector exclude_subtree_;
  FunctionSelector roots_;
  uint32_t max_depth_ = ~uint32_t{0};
  std::vector<uint8_t> traits_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_PATH_FILTER_H_
