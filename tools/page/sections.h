// SPDX-License-Identifier: Apache-2.0
// Each of these gives an HTML element, or nothing if the recording has no such data.
#ifndef CALLSPAN_TOOLS_PAGE_SECTIONS_H_
#define CALLSPAN_TOOLS_PAGE_SECTIONS_H_

#include <algorithm>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/page/marks.h"
#include "tools/page/page_options.h"
#include "tools/profile/path_table.h"
#include "tools/profile/profile.h"

namespace callspan::page {

// The call paths that the page refers to by number: the nodes of the merged tree, then any that
// only the timeline has, as when recursion is folded or a frame between two others is not timed.
using Paths = PathTable<PathId>;

struct Subject {
  Profile& profile;       // As loaded: perhaps split by thread.
  const Profile& merged;  // The same with one tree.
  // The trees of those two with recursion folded. The nodes of the second are the first paths.
  const std::vector<Node>& thread_tree;
  const std::vector<Node>& merged_tree;
  const PageOptions& options;
  Marks& marks;
};

inline uint64_t EndNs(const Profile& profile) {
  return std::max(profile.range.from_ns, std::min(profile.end_ns, profile.range.to_ns));
}

std::string ProfileSection(const Subject& subject, Paths& paths);
absl::StatusOr<std::string> TimelineSection(const Subject& subject, Paths& paths);
// The terminal's reason, or nothing if there are sessions.
std::string WhyNoSessions(Profile& profile);
absl::StatusOr<std::string> SessionsSection(const Subject& subject);
std::string LocksSection(const Subject& subject);
std::string DiffSection(const Subject& subject);
std::string SourceSection(const Subject& subject);

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_SECTIONS_H_
