// SPDX-License-Identifier: Apache-2.0
// One self-contained HTML file with every view of a profile.
#ifndef CALLSPAN_TOOLS_PAGE_PAGE_H_
#define CALLSPAN_TOOLS_PAGE_PAGE_H_

#include <cstdint>
#include <cstdio>

#include "absl/status/statusor.h"
#include "tools/load/load.h"
#include "tools/profile/profile.h"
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

// Splits the profile by thread, so that the page can filter by thread, unless that is too large.
absl::StatusOr<Profile> LoadForPage(LoadOptions options);

// Returns the size of the page.
absl::StatusOr<uint64_t> WritePage(const Profile& profile, const PageOptions& options,
                                   std::FILE* out);

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_PAGE_H_
