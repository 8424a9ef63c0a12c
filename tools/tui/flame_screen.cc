// SPDX-License-Identifier: Apache-2.0
// The call tree as a flame graph that hangs from the top: a box is as wide as its share.
#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"
#include "tools/base/units.h"
#include "tools/report/cost_columns.h"
#include "tools/tui/list_cursor.h"
#include "tools/tui/path_search.h"
#include "tools/tui/screens.h"
#include "tools/tui/sorting.h"
#include "tools/tui/text_pane.h"

namespace callspan::tui {
namespace {

// A search zooms in until its match is this wide.
constexpr size_t kLegibleBoxWidth = 8;

struct Box {
  NodeId node;
  size_t left;
  size_t width;
};

// The end of a qualified name says most, and a short box has no room for dots.
std::string BoxText(const std::string& label, size_t width) {
  const size_t scope = label.rfind("::", label.find_first_of("(<"));
  const bool fits = DisplayWidth(label) < width || scope == std::string::npos;
  return "|" + Printable(fits ? label : label.substr(scope + 2));
}

class FlameScreen : public Screen {
 public:
  using Screen::Screen;

  void Refresh() override {
    const SortKey key =
        TotalKeyOf(context_.sort) == SortKey::kCalls ? SortKey::kCalls : AdditiveKey(context_);
    if (profile_ != context_.profile || key_ != key) {
      profile_ = context_.profile;
      key_ = key;
      SumCalls();
      zoom_ = NodeAt(zoom_path_);
      selected_ = NodeAt(selected_path_);
    }
    if (selected_path_.empty() || selected_path_.back() != context_.function) {
      const NodeId node =
          HeaviestPath(*profile_, key_, FunctionLabelled(*profile_, context_.function));
      if (node != kNoNode) selected_ = node;
      if (selected_ == kNoNode || !IsUnderZoom(selected_)) ZoomTo(kNoNode);
    }
    LayOut();
  }

  void Forget() override {
    profile_ = nullptr;
    calls_under_ = {};
    boxes_.clear();
  }

  void Draw(const Pane& pane) override {
    if (nodes().empty()) return DrawNote(pane, NothingToShow(*profile_));
    const std::string words = MetricWords(profile_->has, key_);
    if (boxes_.empty())
      return DrawNote(pane,
                      "No path has enough " + words + " to be drawn. m shows another figure.");
    pane.Line(0,
              absl::StrCat(words, zoom_ == kNoNode ? "" : ", zoomed in", ": the whole width is ",
                           FigureOf(zoom_)),
              Paint::kTitles);
    const Pane graph = pane.Below(1);
    levels_.Select(nodes()[selected_].depth);
    levels_.Fit(boxes_.size(), graph.rows());
    for (size_t depth = levels_.begin(); depth < levels_.end(); ++depth) {
      for (const Box& box : boxes_[depth]) {
        graph.Put(depth - levels_.begin(), box.left, box.width,
                  BoxText(LabelOf(box.node), box.width), PaintOf(box.node));
      }
    }
  }

  bool OnKey(int key) override {
    if ((key == kKeyEscape || key == kKeyBackspace) && zoom_ != kNoNode) {
      ZoomTo(key == kKeyEscape ? kNoNode : nodes()[zoom_].parent);
    } else if (boxes_.empty()) {
      return false;
    } else if (key == kKeyEnter || key == ' ') {
      ZoomTo(selected_);
    } else if (const std::optional<NodeId> next = Neighbor(key)) {
      selected_ = *next;
    } else {
      return false;
    }
    LayOut();
    Publish();
    return true;
  }

  bool Find(bool forward) override {
    const NodeId found = NextMatchingPath(context_, *profile_, nodes(), key_, found_, forward);
    if (found == kNoNode) return false;
    if (WeightOf(found) == 0) context_.message += ": it has no " + MetricWords(profile_->has, key_);
    NodeId zoom = found;
    while (zoom != kNoNode &&
           WeightOf(nodes()[zoom].parent) * kLegibleBoxWidth <= WeightOf(found) * context_.width) {
      zoom = nodes()[zoom].parent;
    }
    ZoomTo(WeightOf(found) == 0 ? kNoNode : zoom);
    selected_ = found;
    LayOut();
    Publish();
    found_ = found;
    return true;
  }

  std::string Detail() const override {
    if (boxes_.empty()) return "";
    return absl::StrCat(FigureOf(selected_), "  ",
                        FormatPercent(Fraction(WeightOf(selected_), WeightOf(kNoNode))), "  ",
                        Printable(LabelOf(selected_)));
  }
  std::string Hints() const override { return "Enter zoom  Esc zoom out"; }

 private:
  const std::vector<Node>& nodes() const { return profile_->nodes; }
  const std::string& LabelOf(NodeId id) const {
    return profile_->functions[nodes()[id].function].label;
  }
  NodeId FirstChild(NodeId id) const { return id == kNoNode ? NodeId{} : NodeId{id + 1}; }
  NodeId EndOf(NodeId id) const {
    return id == kNoNode ? static_cast<NodeId>(nodes().size()) : nodes()[id].end;
  }
  bool IsUnderZoom(NodeId id) const {
    return zoom_ == kNoNode || (id >= zoom_ && id < EndOf(zoom_));
  }

  // kNoNode stands for the whole tree.
  const Costs& CostsOf(NodeId id) const {
    return id == kNoNode ? profile_->costs : nodes()[id].costs;
  }
  uint64_t WeightOf(NodeId id) const {
    return key_ == SortKey::kCalls && id != kNoNode ? calls_under_[id]
                                                    : SortValue(profile_->has, CostsOf(id), key_);
  }
  std::string FigureOf(NodeId id) const {
    Costs costs = CostsOf(id);
    if (id == kNoNode) costs.timing = kMeasured;  // Samples only divide the whole.
    if (key_ == SortKey::kCalls) costs.calls = WeightOf(id);
    return FormatFigure(*profile_, costs, key_);
  }

  Paint PaintOf(NodeId id) const {
    if (id == selected_) return Paint::kSelected;
    if (MatchesSearch(LabelOf(id), context_.search)) return Paint::kMatchingBox;
    return static_cast<Paint>(static_cast<size_t>(Paint::kFirstBox) +
                              std::hash<std::string>()(LabelOf(id)) % kBoxPaints);
  }

  void SumCalls() {
    found_ = kNoNode;
    calls_under_.assign(key_ == SortKey::kCalls ? nodes().size() : 0, 0);
    for (size_t id = calls_under_.size(); id-- > 0;) {
      calls_under_[id] += nodes()[id].costs.calls;
      if (nodes()[id].parent != kNoNode) calls_under_[nodes()[id].parent] += calls_under_[id];
    }
  }

  std::vector<std::string> PathOf(NodeId id) const {
    std::vector<std::string> path;
    for (; id != kNoNode; id = nodes()[id].parent) path.push_back(LabelOf(id));
    std::ranges::reverse(path);
    return path;
  }

  // As far as the path exists.
  NodeId NodeAt(const std::vector<std::string>& path) const {
    NodeId reached = kNoNode;
    for (const std::string& label : path) {
      NodeId child = FirstChild(reached);
      while (child < EndOf(reached) && LabelOf(child) != label) child = nodes()[child].end;
      if (child == EndOf(reached)) break;
      reached = child;
    }
    return reached;
  }

  void ZoomTo(NodeId id) {
    zoom_ = id;
    zoom_path_ = PathOf(id);
  }

  void Publish() {
    found_ = selected_;
    if (boxes_.empty()) return;
    selected_path_ = PathOf(selected_);
    context_.function = LabelOf(selected_);
  }

  // Only boxes of a column or more are visited, so the work does not grow with the tree.
  void LayOut() {
    boxes_.clear();
    const uint64_t whole = WeightOf(zoom_);
    if (whole == 0 || context_.width == 0) return;
    for (NodeId id = zoom_; id != kNoNode; id = nodes()[id].parent)
      boxes_.push_back({{id, 0, context_.width}});
    std::ranges::reverse(boxes_);
    for (std::vector<Box> parents = {{zoom_, 0, context_.width}}; !parents.empty();) {
      std::vector<Box> level;
      for (const Box& parent : parents) AddChildren(parent, whole, level);
      if (!level.empty()) boxes_.push_back(level);
      parents = std::move(level);
    }
    while (selected_ != kNoNode && BoxOf(selected_) == nullptr)
      selected_ = nodes()[selected_].parent;
    if (selected_ == kNoNode && !boxes_.empty()) selected_ = boxes_[0][0].node;
  }

  void AddChildren(const Box& parent, uint64_t whole, std::vector<Box>& level) const {
    const auto columns = [&](uint64_t weight) {
      return Fraction(weight, whole) * static_cast<double>(context_.width);
    };
    std::vector<NodeId> children;
    for (NodeId id = FirstChild(parent.node); id < EndOf(parent.node); id = nodes()[id].end) {
      if (columns(WeightOf(id)) >= 1) children.push_back(id);
    }
    std::ranges::stable_sort(children, std::greater(), [&](NodeId id) { return WeightOf(id); });
    uint64_t sum = 0;
    size_t used = 0;
    for (const NodeId id : children) {
      sum += WeightOf(id);
      const size_t end = std::min<size_t>(std::lround(columns(sum)), parent.width);
      if (end > used) level.push_back({id, parent.left + used, end - used});
      used = end;
    }
  }

  const Box* BoxOf(NodeId id) const {
    if (nodes()[id].depth >= boxes_.size()) return nullptr;
    const std::vector<Box>& level = boxes_[nodes()[id].depth];
    const auto box = std::ranges::find(level, id, &Box::node);
    return box == level.end() ? nullptr : &*box;
  }

  // The selected box itself if there is none that way; nothing if the key is no arrow.
  std::optional<NodeId> Neighbor(int key) const {
    const Node& node = nodes()[selected_];
    const std::vector<Box>& level = boxes_[node.depth];
    const Box* box = BoxOf(selected_);
    if (key == kKeyLeft) return box == &level.front() ? selected_ : box[-1].node;
    if (key == kKeyRight) return box == &level.back() ? selected_ : box[1].node;
    if (key == kKeyUp || key == 'k') return node.parent == kNoNode ? selected_ : node.parent;
    if (key != kKeyDown && key != 'j') return std::nullopt;
    if (node.depth + 1 == boxes_.size()) return selected_;
    for (const Box& below : boxes_[node.depth + 1]) {
      if (nodes()[below.node].parent == selected_) return below.node;
    }
    return selected_;
  }

  std::shared_ptr<Profile> profile_;
  SortKey key_ = SortKey::kTotal;
  std::vector<uint64_t> calls_under_;  // By node, with its own; only while boxes go by calls.
  NodeId zoom_ = kNoNode;
  NodeId selected_ = kNoNode;
  NodeId found_ = kNoNode;  // Where a search goes on from, which may have no box.
  // The same by labels, for when the recording is read again.
  std::vector<std::string> zoom_path_;
  std::vector<std::string> selected_path_;
  std::vector<std::vector<Box>> boxes_;  // By depth, from the left.
  ListCursor levels_;
};

}  // namespace

std::unique_ptr<Screen> MakeFlameScreen(Context& context) {
  return std::make_unique<FlameScreen>(context);
}

}  // namespace callspan::tui
