// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/path_search.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tools/base/units.h"
#include "tools/tui/list_cursor.h"

namespace callspan::tui {

NodeId NextMatchingPath(Context& context, const Profile& profile, const std::vector<Node>& nodes,
                        SortKey key, NodeId current, bool forward) {
  std::vector<char> wanted;
  for (const Function& function : profile.functions)
    wanted.push_back(MatchesSearch(function.label, context.search) ? 1 : 0);
  using Place = std::pair<uint64_t, NodeId>;
  const auto place_of = [&](NodeId id) {
    return Place(~SortValue(profile.has, nodes[id].costs, key), id);
  };
  std::vector<Place> matches;
  for (NodeId id{}; id < nodes.size(); ++id) {
    if (wanted[nodes[id].function] != 0) matches.push_back(place_of(id));
  }
  if (matches.empty()) return kNoNode;
  size_t rank = 0;
  if (current != kNoNode && wanted[nodes[current].function] != 0) {
    const Place here = place_of(current);
    rank = std::ranges::count_if(matches, [&](const Place& place) { return place < here; });
    rank = (rank + (forward ? 1 : matches.size() - 1)) % matches.size();
  }
  std::ranges::nth_element(matches, matches.begin() + static_cast<ptrdiff_t>(rank));
  context.message = absl::StrCat("Path ", FormatCount(rank + 1), " of ",
                                 FormatCount(matches.size()), ", heaviest first");
  return matches[rank].second;
}

NodeId HeaviestPath(const Profile& profile, SortKey key, FunctionId function) {
  NodeId heaviest = kNoNode;
  uint64_t most = 0;
  for (NodeId id{}; id < profile.nodes.size(); ++id) {
    if (profile.nodes[id].function != function) continue;
    const uint64_t value = SortValue(profile.has, profile.nodes[id].costs, key);
    if (heaviest != kNoNode && value <= most) continue;
    heaviest = id;
    most = value;
  }
  return heaviest;
}

}  // namespace callspan::tui
