// SPDX-License-Identifier: Apache-2.0
// What goes into a page besides its profile.
#ifndef CALLSPAN_TOOLS_PAGE_PAGE_OPTIONS_H_
#define CALLSPAN_TOOLS_PAGE_PAGE_OPTIONS_H_

#include <cstdint>
#include <vector>

#include "tools/diff/diff.h"
#include "tools/profile/fold_recursion.h"
#include "tools/recording/warnings.h"
#include "tools/stacks/stacks.h"
#include "tools/symbols/source_files.h"

namespace callspan::page {

// Keeps a page of any trace to a few megabytes.
inline constexpr uint64_t kDefaultTimelineCalls = 500'000;

struct PageOptions {
  // The same runs compared by each metric. The first has its tree matched.
  std::vector<Diff> diffs = {};
  // What the terminal warns of once a time range is given.
  std::vector<Warning> range_warnings = {};
  // For the tree alone: the totals of functions are those of the calls as they were made.
  FoldRecursion fold = FoldRecursion::kNone;
  bool all_threads = true;  // False if the profile was loaded with a choice of threads.
  bool source_text = true;
  SourceMap source_map = {};
  // The most calls, and the most samples, that the timeline shows one by one.
  uint64_t timeline_calls = kDefaultTimelineCalls;
  Stacks stacks = {};  // Of the processes that did not exit.
};

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_PAGE_OPTIONS_H_
