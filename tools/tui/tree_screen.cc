// SPDX-License-Identifier: Apache-2.0
// The rows of `tree`, and of `tree --callers` for the selected function.
#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"
#include "tools/report/cost_columns.h"
#include "tools/tui/cost_table.h"
#include "tools/tui/list_cursor.h"
#include "tools/tui/outline.h"
#include "tools/tui/path_search.h"
#include "tools/tui/screens.h"
#include "tools/tui/sorting.h"
#include "tools/tui/text_pane.h"

namespace callspan::tui {
namespace {

constexpr uint64_t kFirstCallerLevels = 3;
// The indent may take one part in this many of the width.
constexpr size_t kWidthPerIndent = 4;

class TreeScreen : public Screen {
 public:
  TreeScreen(Context& context, bool callers) : Screen(context), callers_(callers) {}

  void Enter() override {
    top_ = context_.function;
    if (callers_) selected_label_.clear();
    Refresh();
  }

  void Refresh() override {
    const FunctionId top = callers_ ? FunctionLabelled(*context_.profile, top_) : kNoFunction;
    if (callers_ && top == kNoFunction) return Forget();
    const bool same_top = outline_ != nullptr && outline_->callers_of() == top;
    if (same_top && outline_->profile() == context_.profile &&
        outline_->sort() == TotalKeyOf(context_.sort)) {
      return Follow(outline_);
    }
    Build(top, same_top ? outline_->levels() : kFirstCallerLevels);
  }

  void Forget() override {
    outline_ = nullptr;
    rows_ = {};
  }

  void Draw(const Pane& pane) override {
    if (context_.profile->nodes.empty()) return DrawNote(pane, NothingToShow(*context_.profile));
    if (rows_.empty()) {
      if (!context_.worker.IsBusyFor(this))
        DrawNote(pane, "The selected function did not run in these threads.");
      return;
    }
    cursor_.Fit(rows_.size(), pane.Below(1).rows());
    const auto depth_of = [&](const OutlineRow& row) {
      return size_t{outline_->nodes()[row.node].depth};
    };
    const auto in_view = std::span(rows_).subspan(cursor_.begin(), cursor_.end() - cursor_.begin());
    // Deep rows slide to the left, as far as the selected one allows. A row that is still beyond
    // either edge gives its depth as a number.
    const size_t deepest = depth_of(std::ranges::max(in_view, {}, depth_of));
    const size_t most_levels = pane.width() / kWidthPerIndent / 2;
    const size_t slide = std::min(depth_of(Selected()), Excess(deepest, most_levels));
    std::vector<CostRow> shown;
    for (const OutlineRow& row : in_view) {
      const Node& node = outline_->nodes()[row.node];
      const size_t levels = Excess(node.depth, slide);
      std::string indent(2 * std::min(levels, most_levels), ' ');
      if (levels > most_levels || node.depth < slide)
        absl::StrAppend(&indent, "[", node.depth + 1, "] ");
      indent += row.open ? "- " : outline_->HasChildren(row.node) ? "+ " : "  ";
      shown.push_back({&node.costs,
                       outline_->LabelOf(row.node) + (node.unclosed ? " (unclosed)" : ""), indent,
                       &row == &Selected()});
    }
    DrawCostTable(pane, *outline_->profile(), outline_->sort(),
                  callers_ ? "function, and its callers" : "function", shown, context_.search);
  }

  bool OnKey(int key) override {
    if (rows_.empty()) return false;
    const OutlineRow row = Selected();
    if (key == kKeyEnter || key == ' ') {
      SetFold(row.open ? Fold::kClosed : Fold::kOpen);
    } else if (key == '*') {
      SetFold(Fold::kAllOpen);
    } else if (key == kKeyRight && !row.open) {
      SetFold(Fold::kOpen);
    } else if (key == kKeyLeft && row.open) {
      SetFold(Fold::kClosed);
    } else if (key == kKeyLeft) {
      const auto parent =
          std::ranges::find(rows_, outline_->nodes()[row.node].parent, &OutlineRow::node);
      if (parent != rows_.end()) cursor_.Select(parent - rows_.begin());
    } else if (!cursor_.OnKey(key == kKeyRight ? kKeyDown : key, rows_.size())) {
      return false;
    }
    selected_ = Selected().key;
    selected_label_ = context_.function = outline_->LabelOf(Selected().node);
    return true;
  }

  bool Find(bool forward) override {
    if (rows_.empty()) return false;
    const NodeId found = NextMatchingPath(context_, *outline_->profile(), outline_->nodes(),
                                          outline_->sort(), Selected().node, forward);
    if (found == kNoNode) return false;
    selected_ = outline_->Reveal(found, folds_);
    selected_label_ = context_.function = outline_->LabelOf(found);
    LayOut(outline_);
    return true;
  }

  std::string Detail() const override {
    if (rows_.empty()) return "";
    return FunctionDetail(
        outline_->profile()->functions[outline_->nodes()[Selected().node].function]);
  }
  std::string Hints() const override { return "Enter fold  * unfold all"; }
  std::optional<Menu> SortMenu() override { return FigureMenu(context_, /*totals_only=*/true); }

 private:
  using SharedOutline = std::shared_ptr<const Outline>;

  const OutlineRow& Selected() const { return rows_[cursor_.selected()]; }

  void Build(FunctionId top, uint64_t levels) {
    context_.worker.Run(
        this,
        [profile = context_.profile, sort = TotalKeyOf(context_.sort), top, levels] {
          return std::make_shared<const Outline>(profile, sort, top, levels);
        },
        [this](const SharedOutline& outline) { Follow(outline); });
  }

  // Goes to the function that was selected on another screen.
  void Follow(const SharedOutline& outline) {
    if (selected_label_ != context_.function && !outline->nodes().empty()) {
      selected_label_ = context_.function;
      const Profile& profile = *outline->profile();
      const NodeId node = callers_ ? NodeId{}
                                   : HeaviestPath(profile, outline->sort(),
                                                  FunctionLabelled(profile, selected_label_));
      if (node != kNoNode) selected_ = outline->Reveal(node, folds_);
    }
    LayOut(outline);
  }

  void SetFold(Fold fold) {
    if (!outline_->HasChildren(Selected().node)) return;
    folds_[Selected().key] = fold;
    LayOut(outline_);
  }

  void LayOut(const SharedOutline& outline) {
    context_.worker.Run(
        this, [outline, folds = folds_] { return outline->Rows(folds); },
        [this, outline](std::vector<OutlineRow> rows) {
          // Whether a row of the last level has callers is not known.
          const auto is_last = [&](const OutlineRow& row) {
            return outline->nodes()[row.node].depth + 1 == outline->levels();
          };
          if (callers_ && std::ranges::any_of(rows, is_last))
            return Build(outline->callers_of(), 2 * outline->levels());
          outline_ = outline;
          rows_ = std::move(rows);
          const auto row = std::ranges::find(rows_, selected_, &OutlineRow::key);
          cursor_.Select(row == rows_.end() ? 0 : row - rows_.begin());
        });
  }

  const bool callers_;
  std::string top_;  // The label of the function whose callers are shown.
  Folds folds_;
  PathKey selected_ = 0;
  std::string selected_label_;
  SharedOutline outline_;
  std::vector<OutlineRow> rows_;
  ListCursor cursor_;
};

}  // namespace

std::unique_ptr<Screen> MakeTreeScreen(Context& context, bool callers) {
  return std::make_unique<TreeScreen>(context, callers);
}

}  // namespace callspan::tui
