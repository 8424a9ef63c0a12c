// SPDX-License-Identifier: Apache-2.0
#include "tools/page/page.h"

#include <string>
#include <utility>
#include <vector>

#include "tools/base/status_macros.h"
#include "tools/page/sections.h"
#include "tools/page/shell.h"
#include "tools/profile/path_table.h"
#include "tools/profile/tree_builder.h"

namespace callspan::page {
namespace {

constexpr size_t kMaxThreadPaths = 2'000'000;
constexpr char kSectionsMark[] = "<!-- sections -->";

Profile MergeGroups(const Profile& profile) {
  Profile merged = profile;
  merged.nodes = TreeBuilder::JoinGroups(profile.nodes).Finish(profile.has);
  merged.split = Split::kNone;
  merged.groups = {{.name = "", .costs = profile.costs}};
  return merged;
}

// Nothing if there is no folding, which spares a copy of the tree.
std::vector<Node> FoldedNodes(const Profile& profile, FoldRecursion how) {
  if (how == FoldRecursion::kNone) return {};
  Profile folded = profile;
  FoldRecursiveNodes(how, folded);
  return std::move(folded.nodes);
}

}  // namespace

ViewOptions ViewForPage(ViewOptions options) {
  options.split = Split::kByThread;
  options.max_split_size = kMaxThreadPaths;
  options.fold = FoldRecursion::kNone;
  return options;
}

absl::StatusOr<uint64_t> WritePage(Profile& profile, const PageOptions& options, std::FILE* out) {
  const Profile merged = MergeGroups(profile);
  const std::vector<Node> folded_threads = FoldedNodes(profile, options.fold);
  const std::vector<Node> folded_merged = FoldedNodes(merged, options.fold);
  const std::vector<Node>& thread_tree = folded_threads.empty() ? profile.nodes : folded_threads;
  const std::vector<Node>& merged_tree = folded_merged.empty() ? merged.nodes : folded_merged;
  Paths paths;
  std::vector<PathId> path_of_node;
  paths.AddNodes(merged_tree, path_of_node);
  Marks marks(merged);
  const Subject subject = {profile, merged, thread_tree, merged_tree, options, marks};

  ASSIGN_OR_RETURN(const std::string timeline, TimelineSection(subject, paths));
  ASSIGN_OR_RETURN(const std::string sessions, SessionsSection(subject));
  const std::string locks = LocksSection(subject);
  const std::string diff = DiffSection(subject);
  const std::string source = SourceSection(subject);
  // Made last, since the others may add paths, marks and warnings.
  const std::string totals = ProfileSection(subject, paths);

  const absl::string_view shell = Shell();
  const size_t mark = shell.rfind(kSectionsMark);
  uint64_t bytes = 0;
  for (const absl::string_view part :
       std::initializer_list<absl::string_view>{shell.substr(0, mark), totals, source, sessions,
                                                locks, diff, timeline, shell.substr(mark)}) {
    bytes += std::fwrite(part.data(), 1, part.size(), out);
  }
  return bytes;
}

}  // namespace callspan::page
