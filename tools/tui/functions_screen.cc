// SPDX-License-Identifier: Apache-2.0
// The rows of `report`.
#include <algorithm>

#include "tools/report/cost_columns.h"
#include "tools/tui/cost_table.h"
#include "tools/tui/list_cursor.h"
#include "tools/tui/screens.h"
#include "tools/tui/sorting.h"
#include "tools/tui/text_pane.h"

namespace callspan::tui {
namespace {

class FunctionsScreen : public Screen {
 public:
  using Screen::Screen;

  void Refresh() override {
    if (profile_ == context_.profile && sort_ == context_.sort) return SelectFunction();
    context_.worker.Run(
        this,
        [profile = context_.profile, sort = context_.sort] {
          return ChooseReportRows(*profile, {.sort = sort}).code.rows;
        },
        [this](std::vector<ReportRow> rows) {
          // A new order is chosen to see what comes first in it.
          const bool reordered = profile_ != nullptr && sort_ != context_.sort;
          profile_ = context_.profile;
          sort_ = context_.sort;
          rows_ = std::move(rows);
          if (reordered) context_.function.clear();
          SelectFunction();
        });
  }

  void Forget() override {
    profile_ = nullptr;
    rows_ = {};
  }

  void Draw(const Pane& pane) override {
    if (profile_ == nullptr) return;
    if (rows_.empty()) return DrawNote(pane, NothingToShow(*profile_));
    cursor_.Fit(rows_.size(), pane.Below(1).rows());
    std::vector<CostRow> shown;
    for (size_t i = cursor_.begin(); i < cursor_.end(); ++i) {
      shown.push_back({&rows_[i].costs, rows_[i].name, "", i == cursor_.selected()});
    }
    DrawCostTable(pane, *profile_, sort_, "function", shown, context_.search);
  }

  bool OnKey(int key) override { return cursor_.OnKey(key, rows_.size()) && Publish(); }

  bool Find(bool forward) override {
    return cursor_.Find(rows_.size(), forward, [&](size_t row) {
      return MatchesSearch(rows_[row].name, context_.search);
    }) && Publish();
  }

  std::string Detail() const override {
    return rows_.empty() ? ""
                         : FunctionDetail(profile_->functions[rows_[cursor_.selected()].function]);
  }
  std::string Hints() const override { return "Enter callers  v source"; }
  std::optional<Menu> SortMenu() override { return FigureMenu(context_, /*totals_only=*/false); }

 private:
  void SelectFunction() {
    const auto row = std::ranges::find(rows_, context_.function, &ReportRow::name);
    cursor_.Select(row == rows_.end() ? 0 : row - rows_.begin());
    Publish();
  }

  bool Publish() {
    if (!rows_.empty()) context_.function = rows_[cursor_.selected()].name;
    return true;
  }

  std::shared_ptr<Profile> profile_;
  SortKey sort_ = SortKey::kSelf;
  std::vector<ReportRow> rows_;
  ListCursor cursor_;
};

}  // namespace

std::unique_ptr<Screen> MakeFunctionsScreen(Context& context) {
  return std::make_unique<FunctionsScreen>(context);
}

}  // namespace callspan::tui
