// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/browser.h"

#include <deque>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/base/status_macros.h"
#include "tools/calls/call_list.h"
#include "tools/report/cost_columns.h"
#include "tools/tui/frame.h"
#include "tools/tui/screens.h"
#include "tools/tui/sorting.h"

namespace callspan::tui {
namespace {

// A job that takes longer is waited for with "working..." on the screen.
constexpr auto kUnnoticedWait = std::chrono::milliseconds(30);
constexpr auto kPollWhileWorking = std::chrono::milliseconds(10);
constexpr auto kPollWhileIdle = std::chrono::milliseconds(250);

enum Tab : size_t { kFunctions, kTree, kCallers, kFlame, kSessions, kSource, kInfo, kHelp };

// Removes the last character of UTF-8.
void DropLastCharacter(std::string& text) {
  while (!text.empty() && !StartsCharacter(text.back())) text.pop_back();
  if (!text.empty()) text.pop_back();
}

class Browser {
 public:
  Browser(Display& display, RecordingView first, SortKey sort, const SourceMap& source_map)
      : display_(display),
        context_{first.profile, sort, first.view.threads.empty(), source_map},
        views_(context_, std::move(first), [this] { OnNewProfile(); }),
        screens_{MakeFunctionsScreen(context_),
                 MakeTreeScreen(context_, /*callers=*/false),
                 MakeTreeScreen(context_, /*callers=*/true),
                 MakeFlameScreen(context_),
                 MakeSessionsScreen(context_),
                 MakeSourceScreen(context_),
                 MakeInfoScreen(context_),
                 MakeHelpScreen(context_)} {}

  Warnings Run() && {
    context_.width = display_.width();
    warnings_ = context_.profile->warnings;
    screen().Enter();
    for (bool pressed = true; !quit_; pressed = TakeKeys()) {
      if (Deliver(pressed) || pressed) Draw();
      views_.Follow();
    }
    return std::move(warnings_);
  }

 private:
  Screen& screen() { return *screens_[tab_]; }
  bool working() { return views_.changing() || context_.worker.IsBusyFor(&screen()); }

  // Returns whether the worker had anything.
  bool Deliver(bool may_wait) {
    const auto now = std::chrono::steady_clock::now();
    bool delivered = context_.worker.Collect(now);
    while (may_wait && working() && context_.worker.Collect(now + kUnnoticedWait)) delivered = true;
    if (delivered && context_.worker.idle()) warnings_ = context_.profile->warnings;
    return delivered;
  }

  // Keys that are typed ahead wait for the rows that they are meant for. Returns whether any was
  // used.
  bool TakeKeys() {
    const bool has_waiting_key = !typed_.empty() && !working();
    const auto timeout = context_.worker.idle() ? kPollWhileIdle : kPollWhileWorking;
    const int key = display_.ReadKey(has_waiting_key ? std::chrono::milliseconds(0) : timeout);
    if (key == kKeyHangUp) return quit_ = true;
    if (key == kKeyResize) {
      context_.width = display_.width();
      if (!working()) screen().Refresh();
      return true;
    }
    if (key != kKeyNone) typed_.push_back(key);
    if (typed_.empty() || (working() && !SkipsTheWait(typed_.front()))) return false;
    context_.message.clear();
    OnKey(typed_.front());
    typed_.pop_front();
    return true;
  }

  // Before the first rows there is no selected function for another screen to open at.
  bool SkipsTheWait(int key) const {
    if (menu_ || typing_) return key != kKeyEnter;
    return key == 'q' || (TabOf(key) && !context_.function.empty());
  }

  std::optional<Tab> TabOf(int key) const {
    if (key >= '1' && key <= '1' + static_cast<int>(kInfo)) return Tab(key - '1');
    if (key == kKeyTab) return Tab((tab_ + 1) % kHelp);
    if (key == kKeyBackTab) return Tab((tab_ + kHelp - 1) % kHelp);
    if (key == '?' || key == 'h') return tab_ == kHelp ? previous_tab_ : kHelp;
    if (key == 'c') return kCallers;
    if (key == 'v') return kSource;
    return std::nullopt;
  }

  void OnKey(int key) {
    if (typing_) return OnSearchKey(key);
    if (menu_) return OnMenuKey(key);
    if (const std::optional<Tab> tab = TabOf(key)) return GoTo(*tab);
    if (key != 'q' && screen().OnKey(key)) return;
    switch (key) {
      case 'q':
        quit_ = true;
        return;
      case kKeyEnter:
        if (tab_ == kFunctions) GoTo(kCallers);
        return;
      case kKeyEscape:
      case kKeyBackspace:
        return context_.search.empty() ? GoTo(std::exchange(previous_tab_, kFunctions), false)
                                       : context_.search.clear();
      case '/':
        typing_ = "";
        return;
      case 'n':
      case 'N':
        return Find(key == 'n');
      case 's':
        return OpenMenu(screen().SortMenu());
      case 't':
        return OpenMenu(views_.ThreadMenu());
      case 'm':
        NextMetric(context_);
        return screen().Refresh();
      case 'r':
        return views_.ToggleRecursion();
      case 'i':
        return views_.ToggleInlined();
      default:
        return;
    }
  }

  void OnSearchKey(int key) {
    if (key == kKeyBackspace) return DropLastCharacter(*typing_);
    if (key == kKeyEscape) return typing_.reset();
    if (key != kKeyEnter) return absl::StrAppend(&*typing_, TextOfKey(key));
    context_.search = std::string(absl::StripAsciiWhitespace(*typing_));
    typing_.reset();
    if (!context_.search.empty()) Find(true);
  }

  void Find(bool forward) {
    if (context_.search.empty()) {
      context_.message = "/ starts a search";
    } else if (!screen().Find(forward)) {
      context_.message = "Nothing here matches " + context_.search;
    }
  }

  void OpenMenu(std::optional<Menu> menu) {
    menu_ = std::move(menu);
    if (menu_) return menu_cursor_.Select(menu_->current);
    context_.message = "This screen has no order to choose; m changes the metric";
  }

  void OnMenuKey(int key) {
    if (key == kKeyEscape || key == 'q') return menu_.reset();
    if (key != kKeyEnter) {
      menu_cursor_.OnKey(key, menu_->items.size());
      return;
    }
    std::exchange(menu_, std::nullopt)->choose(menu_cursor_.selected());
    screen().Refresh();
  }

  void GoTo(Tab tab, bool remember = true) {
    context_.worker.Cancel(&screen());
    if (remember && tab != tab_ && tab_ != kHelp) previous_tab_ = tab_;
    tab_ = tab;
    screen().Enter();
  }

  void OnNewProfile() {
    context_.worker.Cancel(&screen());
    for (const std::unique_ptr<Screen>& other : screens_) {
      if (other.get() != &screen()) other->Forget();
    }
    screen().Refresh();
  }

  std::string Footer() {
    if (typing_) return "/" + *typing_ + "_";
    if (menu_) return "Enter choose  Esc cancel";
    if (!context_.message.empty()) return context_.message;
    return absl::StrCat("? help  q quit  / search  s sort  m metric  t thread  ", screen().Hints());
  }

  void Draw() {
    const Profile& profile = *context_.profile;
    const size_t warnings = warnings_.all().size();
    const std::string tabs[] = {
        "Functions",
        "Tree",
        "Callers",
        "Flame",
        profile.has.timeline && !HasSessions(profile) ? "Calls" : "Sessions",
        "Source",
        warnings == 0 ? "Info" : absl::StrCat("Info (", warnings, "!)")};
    const std::string headline = Headline(profile, {});
    display_.Clear();
    const Pane body = DrawFrame(
        display_, {.headline = headline.substr(0, headline.find('\n')),
                   .thread = views_.thread_name(),
                   .tabs = tabs,
                   .current_tab = tab_,
                   .detail = menu_ ? "" : screen().Detail(),
                   .footer = Footer(),
                   .footer_paint = context_.message.empty() ? Paint::kPlain : Paint::kAlert,
                   .working = working()});
    if (menu_) {
      DrawMenu(body, *menu_, menu_cursor_);
    } else {
      screen().Draw(body);
    }
    display_.Show();
  }

  Display& display_;
  Context context_;
  Views views_;
  const std::unique_ptr<Screen> screens_[kHelp + 1];
  Tab tab_ = kFunctions;
  Tab previous_tab_ = kFunctions;
  std::deque<int> typed_;
  std::optional<std::string> typing_;  // A search that is not yet entered.
  std::optional<Menu> menu_;
  ListCursor menu_cursor_;
  Warnings warnings_;  // The profile's, as of when the worker was last idle.
  bool quit_ = false;
};

}  // namespace

absl::StatusOr<Warnings> Browse(RecordingView first, SortKey sort, const SourceMap& source_map) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Display> display, Display::Open());
  return Browser(*display, std::move(first), sort, source_map).Run();
}

}  // namespace callspan::tui
