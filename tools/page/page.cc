// SPDX-License-Identifier: Apache-2.0
#include "tools/page/page.h"

#include <string>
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

}  // namespace

ViewOptions ViewForPage(ViewOptions options) {
  options.split = Split::kByThread;
  options.max_split_size = kMaxThreadPaths;
  return options;
}

absl::StatusOr<uint64_t> WritePage(Profile& profile, const PageOptions& options, std::FILE* out) {
  const Profile merged = MergeGroups(profile);
  Paths paths;
  std::vector<PathId> path_of_node;
  paths.AddNodes(merged.nodes, path_of_node);
  path_of_node.clear();
  paths.AddNodes(profile.nodes, path_of_node);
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
