// SPDX-License-Identifier: Apache-2.0
// What a front end cannot know. Behaviour and counts have no exceptions, and nor has the pass.
#ifndef CALLSPAN_TESTS_HARNESS_KNOWN_LIMITS_H_
#define CALLSPAN_TESTS_HARNESS_KNOWN_LIMITS_H_

#include <string_view>
#include <vector>

namespace callspan::test {

struct UnknownPath {
  std::string_view program;
  std::string_view path;
  std::string_view front_ends;  // Of functions_gcc, functions_clang and xray, between spaces.
};

// The docs give the reason for each.
inline const std::vector<UnknownPath>& UnknownPaths() {
  static const std::vector<UnknownPath> paths = {};
  return paths;
}

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_HARNESS_KNOWN_LIMITS_H_
