// SPDX-License-Identifier: Apache-2.0
// What goes into a page besides its profile.
#ifndef CALLSPAN_TOOLS_PAGE_PAGE_OPTIONS_H_
#define CALLSPAN_TOOLS_PAGE_PAGE_OPTIONS_H_

#include <cstdint>

#include "tools/symbols/source_files.h"

namespace callspan {
struct Diff;
}  // namespace callspan

namespace callspan::page {

// Keeps a page of any trace to a few megabytes.
inline constexpr uint64_t kDefaultTimelineCalls = 500'000;

struct PageOptions {
  const Diff* diff = nullptr;  // With its tree matched.
  bool all_threads = true;     // False if the profile was loaded with a choice of threads.
  bool source_text = true;
  SourceMap source_map = {};
  // The most calls, and the most samples, that the timeline shows one by one.
  uint64_t timeline_calls = kDefaultTimelineCalls;
};

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_PAGE_OPTIONS_H_
