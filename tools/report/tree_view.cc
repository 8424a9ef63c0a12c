// SPDX-License-Identifier: Apache-2.0
#include "tools/report/tree_view.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "tools/report/cost_columns.h"
#include "tools/report/json_fields.h"
#include "tools/totals/caller_tree.h"

namespace callspan {
namespace {

// Deeper rows give their depth as a number.
constexpr size_t kMostIndentedLevels = 40;
constexpr size_t kWidthBesideIndent = 76;
constexpr size_t kFewestIndentedLevels = 8;

struct Line {
  NodeId node;
  bool last_sibling;
};

// Chooses and orders the nodes to show.
class Outline {
 public:
  Outline(const Profile& profile, const TreeOptions& options)
      : profile_(profile), options_(options) {
    if (options.callers) {
      own_nodes_ = CallerTree(profile, options.functions, options.levels);
    } else if (!options.functions.empty()) {
      own_nodes_ = FocusedTree(profile, options.functions);
    } else {
      nodes_ = &profile.nodes;
    }
    SetRanks();
    for (NodeId begin = 0, end = 0; begin < nodes().size(); begin = end) {
      while (end < nodes().size() && nodes()[end].group == nodes()[begin].group)
        end = nodes()[end].end;
      Choose(begin, end);
      AddLines(begin, end);
    }
  }

  const std::vector<Node>& nodes() const { return *nodes_; }
  const std::vector<Line>& lines() const { return lines_; }
  size_t hidden() const { return hidden_; }

 private:
  void SetRanks() {
    const SortKey key = options_.sort == SortKey::kName ? SortKey::kTotal : options_.sort;
    ranks_.resize(nodes().size());
    shown_.resize(nodes().size());
    for (size_t id = nodes().size(); id-- > 0;) {
      const Node& node = nodes()[id];
      if (!PassesCutOffs(node)) continue;
      ranks_[id] = std::max(ranks_[id], SortValue(profile_.has, node.costs, key));
      if (node.parent != kNoNode) ranks_[node.parent] = std::max(ranks_[node.parent], ranks_[id]);
    }
  }

  bool PassesCutOffs(const Node& node) const {
    return node.depth < options_.levels &&
           HasShare(profile_.has, node.costs, profile_.groups[node.group].costs,
                    options_.min_share);
  }

  // No node ranks above its parent, so the chosen ones are connected.
  void Choose(NodeId begin, NodeId end) {
    std::vector<NodeId> chosen;
    for (NodeId id = begin; id < end; ++id) {
      if (PassesCutOffs(nodes()[id])) chosen.push_back(id);
    }
    if (chosen.size() > options_.limit) {
      std::ranges::nth_element(
          chosen, chosen.begin() + static_cast<ptrdiff_t>(options_.limit), {}, [&](NodeId id) {
            return std::tuple(~ranks_[id], nodes()[id].depth, ~nodes()[id].costs.calls, id);
          });
      hidden_ += chosen.size() - options_.limit;
      chosen.resize(options_.limit);
    }
    for (const NodeId id : chosen) shown_[id] = true;
  }

  void AddLines(NodeId begin, NodeId end) {
    std::vector<Line> pending;
    PushSiblings(begin, end, pending);
    while (!pending.empty()) {
      const NodeId id = lines_.emplace_back(pending.back()).node;
      pending.pop_back();
      PushSiblings(id + 1, nodes()[id].end, pending);
    }
  }

  // The one to come first goes on top.
  void PushSiblings(NodeId begin, NodeId end, std::vector<Line>& pending) const {
    const size_t bottom = pending.size();
    for (NodeId id = begin; id < end; id = nodes()[id].end) {
      if (shown_[id]) pending.push_back({id, false});
    }
    if (pending.size() == bottom) return;
    std::ranges::sort(pending.begin() + static_cast<ptrdiff_t>(bottom), pending.end(),
                      std::greater(), [&](const Line& line) {
                        return std::tuple<uint64_t, const std::string&>(
                            options_.sort == SortKey::kName ? 0 : ~ranks_[line.node],
                            profile_.functions[nodes()[line.node].function].label);
                      });
    pending[bottom].last_sibling = true;
  }

  const Profile& profile_;
  const TreeOptions& options_;
  std::vector<Node> own_nodes_;
  const std::vector<Node>* nodes_ = &own_nodes_;
  std::vector<uint64_t> ranks_;  // The largest figure in each subtree.
  std::vector<bool> shown_;
  std::vector<Line> lines_;
  size_t hidden_ = 0;
};

// `last_siblings` has an entry for the node and each of its ancestors below the top.
std::string Indent(const std::vector<bool>& last_siblings, size_t most_levels) {
  std::string indent;
  for (size_t level = 0; level < std::min(last_siblings.size(), most_levels); ++level) {
    if (level + 1 == last_siblings.size()) return indent + (last_siblings[level] ? "└ " : "├ ");
    indent += last_siblings[level] ? "  " : "│ ";
  }
  return indent.empty() ? "" : absl::StrCat(indent, "[", last_siblings.size() + 1, "] ");
}

}  // namespace

std::string TreeText(const Profile& profile, const TreeOptions& options, const TextStyle& style) {
  const std::string headline = Headline(profile, style) + "\n";
  if (profile.nodes.empty()) return headline + NothingToShow(profile);
  const Outline outline(profile, options);
  const size_t most_levels =
      std::clamp((style.width - std::min(style.width, kWidthBesideIndent)) / 2,
                 kFewestIndentedLevels, kMostIndentedLevels);
  CostColumns costs(profile, options.sort, style);
  TextTable table(costs.Columns(options.callers ? "function, and its callers" : "function"));
  std::vector<bool> last_siblings;
  const Node* previous = nullptr;
  for (const Line& line : outline.lines()) {
    const Node& node = outline.nodes()[line.node];
    if (previous == nullptr || previous->group != node.group)
      AddGroupHeading(profile, node.group, table);
    previous = &node;
    last_siblings.resize(node.depth);
    if (node.depth > 0) last_siblings.back() = line.last_sibling;
    const std::string name =
        profile.functions[node.function].label + (node.unclosed ? " (unclosed)" : "");
    table.AddRow(costs.Cells(node.costs, node.group, name), Emphasis::kNone,
                 Indent(last_siblings, most_levels));
  }
  return headline + table.Render(style) + MoreRowsNote(outline.hidden(), "path", style) +
         costs.Legend();
}

void WriteTree(const Profile& profile, const TreeOptions& options, JsonWriter& json) {
  const Outline outline(profile, options);
  json.Field("callers", options.callers).Field("corrected", profile.corrected);
  json.Key("nodes").BeginArray();
  std::vector<size_t> path;  // Ids are positions in the output.
  for (size_t id = 0; id < outline.lines().size(); ++id) {
    const Node& node = outline.nodes()[outline.lines()[id].node];
    path.resize(node.depth);
    json.BeginObject().Field("id", id).FieldIf(!path.empty(), "parent",
                                               path.empty() ? 0 : path.back());
    path.push_back(id);
    WriteName(profile, node.function, json);
    WriteCosts(profile.has, node.costs, json);
    WriteGroup(profile, node.group, json);
    json.Field("unclosed", node.unclosed).EndObject();
  }
  json.EndArray();
}

}  // namespace callspan
