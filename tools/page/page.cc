// SPDX-License-Identifier: Apache-2.0
#include "tools/page/page.h"

#include <string>
#include <vector>

#include "tools/base/status_macros.h"
#include "tools/page/paths.h"
#include "tools/page/sections.h"
#include "tools/page/shell.h"
#include "tools/profile/tree_builder.h"

namespace callspan::page {
namespace {

constexpr size_t kMaxThreadPaths = 2'000'000;
constexpr char kSectionsMark[] = "<!-- sections -->";

Profile MergeGroups(const Profile& profile) {
  TreeBuilder tree;
  std::vector<NodeId> merged_ids;
  for (const Node& node : profile.nodes) {
    const NodeId parent = node.parent == kNoNode ? kNoNode : merged_ids[node.parent];
    merged_ids.push_back(tree.Child(0, parent, node.function));
    tree[merged_ids.back()].costs += node.costs;
  }
  Profile merged = profile;
  merged.nodes = std::move(tree).Finish(profile.has);
  merged.split = Split::kNone;
  merged.groups = {{.name = "", .costs = profile.costs}};
  return merged;
}

}  // namespace

absl::StatusOr<Profile> LoadForPage(LoadOptions options) {
  options.split = Split::kNone;
  ASSIGN_OR_RETURN(Profile profile, LoadProfile(options));
  const size_t threads = profile.threads.size();
  if (threads < 2 || threads * profile.nodes.size() > kMaxThreadPaths) return profile;
  options.split = Split::kByThread;
  return LoadProfile(options);
}

absl::StatusOr<uint64_t> WritePage(const Profile& profile, const PageOptions& options,
                                   std::FILE* out) {
  const Profile merged = MergeGroups(profile);
  Paths paths;
  paths.AddAll(merged.nodes);
  const std::vector<NodeId> path_of_node = paths.AddAll(profile.nodes);
  const Subject subject = {profile, merged, path_of_node, options};

  ASSIGN_OR_RETURN(const std::string timeline, TimelineSection(subject, paths));
  ASSIGN_OR_RETURN(const std::string sessions, SessionsSection(subject));
  const std::string diff = DiffSection(subject);
  const std::string source = SourceSection(subject);
  // Made last, since the others may add paths and warnings.
  const std::string totals = ProfileSection(subject, paths);

  const absl::string_view shell = Shell();
  const size_t mark = shell.rfind(kSectionsMark);
  uint64_t bytes = 0;
  for (const absl::string_view part : std::initializer_list<absl::string_view>{
           shell.substr(0, mark), totals, source, sessions, diff, timeline, shell.substr(mark)}) {
    bytes += std::fwrite(part.data(), 1, part.size(), out);
  }
  return bytes;
}

}  // namespace callspan::page
