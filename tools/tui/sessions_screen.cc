// SPDX-License-Identifier: Apache-2.0
// The rows of `sessions`, or without sessions those of `calls` for the selected function; and for
// one of them, the text of `explain` and `show`.
#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"
#include "tools/report/call_report.h"
#include "tools/report/explain_report.h"
#include "tools/report/subtree_report.h"
#include "tools/tui/list_cursor.h"
#include "tools/tui/screens.h"
#include "tools/tui/text_pane.h"

namespace callspan::tui {
namespace {

constexpr size_t kMostListedCalls = 1000;
constexpr size_t kMostPercentileRows = 3;
constexpr size_t kMostCauses = 10;
constexpr size_t kMostSubtreeRows = 200;

struct CallChoice {
  std::shared_ptr<Profile> profile;
  FunctionId function = kNoFunction;  // None for sessions.
  CallOrder order = CallOrder::kWall;

  bool operator==(const CallChoice&) const = default;
  const char* noun() const { return function == kNoFunction ? "session" : "call"; }
};

absl::StatusOr<CallList> ListChosen(const CallChoice& choice, bool all_threads) {
  CallQuery query = {.limit = kMostListedCalls, .all_threads = all_threads, .order = choice.order};
  if (choice.function == kNoFunction) return ListSessions(*choice.profile, query);
  query.functions.resize(choice.profile->functions.size());
  query.functions[choice.function] = true;
  return ListCalls(*choice.profile, query);
}

absl::StatusOr<TextPane::Render> ExplainOne(const std::shared_ptr<Profile>& profile,
                                            const CallId& id) {
  if (!profile->range.whole())
    return Error("a time range would cut the call: leave out --from and --to");
  ASSIGN_OR_RETURN(const std::vector<Explanation> explanations,
                   ExplainCalls(*profile, {id}, kMostCauses));
  ASSIGN_OR_RETURN(const CallSubtree subtree,
                   ReadCallSubtree(*profile, id, {.limit = kMostSubtreeRows}));
  return TextPane::Render([profile, explanations, subtree](const TextStyle& style) {
    // Both texts start with the same heading.
    const size_t heading = CallHeading(*profile, subtree.call, style).size();
    return absl::StrCat(
        ExplanationText(*profile, explanations[0], /*brief=*/false, style), "\n",
        style.Bold("What it did"), "\n",
        absl::StripPrefix(SubtreeText(*profile, subtree, style).substr(heading), "\n"));
  });
}

class SessionsScreen : public Screen {
 public:
  using Screen::Screen;

  void Enter() override {
    explanation_.reset();
    Refresh();
  }

  void Refresh() override {
    const Profile& profile = *context_.profile;
    const bool of_function = profile.has.timeline && !HasSessions(profile);
    const CallChoice choice = {
        context_.profile, of_function ? FunctionLabelled(profile, context_.function) : kNoFunction,
        order_};
    if (choice == choice_) return;
    context_.worker.Run(
        this,
        [choice, all_threads = context_.all_threads] { return ListChosen(choice, all_threads); },
        [this, choice](absl::StatusOr<CallList> list) {
          const bool same_kind = choice.order == choice_.order && Selected() != nullptr;
          const CallId selected = same_kind ? Selected()->id : CallId();
          choice_ = choice;
          problem_ = Printable(list.status().message());
          list_ = std::move(list).value_or(CallList());
          width_ = 0;
          const auto row = std::ranges::find(list_.calls, selected, &Call::id);
          cursor_.Select(row == list_.calls.end() ? 0 : row - list_.calls.begin());
        });
  }

  void Forget() override {
    choice_ = {};
    list_ = {};
    explanation_.reset();
  }

  void Draw(const Pane& pane) override {
    if (explanation_) return explanation_->Draw(pane, context_.search);
    if (choice_.profile == nullptr) return;
    if (!problem_.empty()) return DrawNote(pane, problem_);
    if (std::exchange(width_, pane.width()) != pane.width()) Render();
    for (size_t i = 0; i < heading_.size(); ++i) pane.Line(i, heading_[i].text, heading_[i].paint);
    const Pane table = pane.Below(heading_.size());
    if (list_.calls.empty())
      return DrawNote(table,
                      "None is on the timeline: record with --mode=trace, or --keep=slowest:100.");
    table.Line(1, lines_[0], Paint::kTitles);
    cursor_.Fit(list_.calls.size(), table.Below(2).rows());
    for (size_t i = cursor_.begin(); i < cursor_.end(); ++i) {
      const Paint usual =
          MatchesSearch(lines_[i + 1], context_.search) ? Paint::kAlert : Paint::kPlain;
      table.Line(2 + i - cursor_.begin(), lines_[i + 1],
                 i == cursor_.selected() ? Paint::kSelected : usual);
    }
  }

  bool OnKey(int key) override {
    if (explanation_) {
      if (key != kKeyEscape && key != kKeyEnter && key != kKeyLeft) return explanation_->OnKey(key);
      explanation_.reset();
      return true;
    }
    if ((key != kKeyEnter && key != kKeyRight) || Selected() == nullptr)
      return cursor_.OnKey(key, list_.calls.size());
    context_.worker.Run(
        this, [profile = choice_.profile, id = Selected()->id] { return ExplainOne(profile, id); },
        [this](const absl::StatusOr<TextPane::Render>& explained) {
          if (explained.ok()) return explanation_.emplace().SetText(*explained);
          context_.message = Printable(explained.status().message());
        });
    return true;
  }

  bool Find(bool forward) override {
    if (explanation_) return explanation_->Find(context_.search, forward);
    return cursor_.Find(list_.calls.size(), forward, [&](size_t row) {
      const Call& call = list_.calls[row];
      return MatchesSearch(call.label + call.values.Text(), context_.search) ||
             MatchesSearch(call.id.ToString(), context_.search) ||
             MatchesSearch(choice_.profile->functions[call.function].label, context_.search);
    });
  }

  std::string Detail() const override {
    if (explanation_ || Selected() == nullptr) return "";
    // A narrow table has no room for these.
    const std::string about = Selected()->label + Selected()->values.Text();
    return absl::StrCat(choice_.noun(), " ", FormatCount(cursor_.selected() + 1), " of ",
                        FormatCount(list_.found), " by ", NameIn(kCallOrderNames, choice_.order),
                        about.empty() ? "" : ": ", Printable(about));
  }
  std::string Hints() const override {
    if (explanation_) return "Esc back to the list";
    return Selected() == nullptr ? "" : "Enter explain";
  }

  std::optional<Menu> SortMenu() override {
    Menu menu = {"Sort by"};
    std::vector<CallOrder> orders;
    for (const auto& [name, order] : kCallOrderNames) {
      if (!CanOrderBy(context_.profile->has, order) || std::ranges::count(orders, order) != 0)
        continue;
      if (order == order_) menu.current = orders.size();
      orders.push_back(order);
      menu.items.emplace_back(name);
    }
    menu.choose = [this, orders](size_t item) { order_ = orders[item]; };
    return menu;
  }

 private:
  const Call* Selected() const {
    return list_.calls.empty() ? nullptr : &list_.calls[cursor_.selected()];
  }

  void Render() {
    const Profile& profile = *choice_.profile;
    heading_ = WrappedLines(PercentilesText(profile, list_, choice_.noun(), kMostPercentileRows,
                                            {.width = width_, .color = true}),
                            width_);
    lines_ = absl::StrSplit(CallsText(profile, list_, {.width = width_}), '\n');
  }

  CallOrder order_ = CallOrder::kWall;
  CallChoice choice_;  // Of list_.
  std::string problem_;
  CallList list_;
  size_t width_ = 0;  // Of heading_ and lines_.
  std::vector<PaintedLine> heading_;
  std::vector<std::string> lines_;  // The titles, and then each call.
  ListCursor cursor_;
  std::optional<TextPane> explanation_;
};

}  // namespace

std::unique_ptr<Screen> MakeSessionsScreen(Context& context) {
  return std::make_unique<SessionsScreen>(context);
}

}  // namespace callspan::tui
