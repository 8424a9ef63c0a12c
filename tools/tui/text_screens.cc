// SPDX-License-Identifier: Apache-2.0
// The screens that are only text: that of `info` with the warnings, and the help.
#include "absl/strings/str_cat.h"
#include "tools/report/info_view.h"
#include "tools/tui/screens.h"
#include "tools/tui/text_pane.h"

namespace callspan::tui {
namespace {

constexpr size_t kMostInfoRows = 1000;

constexpr char kKeysHelp[] =
    R"(  1 to 7, Tab     go to a screen; it opens at the selected function
  Up, Down, j, k  move; also PgUp, PgDn, Home or g, End or G
  Enter           a function's callers; fold; zoom in; explain a session
  Left, Right     fold, unfold (* unfolds all under a row); scroll source
  Esc, Backspace  zoom out fully, or by one level; go back
  c, v            the callers, or the source, of the selected function
  /, n, N         search for part of a name; the next match; the previous
  s, m            choose the order; go to the next metric
  t               choose a thread
  r, i            fold recursion, or not; show inlined calls in samples, or not
  ?, q            this help; quit
)";

constexpr char kMarksHelp[] =
    R"(  total, self     in or under a function; in it alone
  ~, ≥            estimated from samples; a lower bound
  !               most of the row's time is the probes'
  ?               the calls are too short to time well
)";

class TextScreen : public Screen {
 public:
  using Screen::Screen;

  void Forget() override {}
  void Draw(const Pane& pane) override { text_.Draw(pane, context_.search); }
  bool OnKey(int key) override { return text_.OnKey(key); }
  bool Find(bool forward) override { return text_.Find(context_.search, forward); }
  std::string Hints() const override { return "Esc back"; }

 protected:
  TextPane text_;
};

class HelpScreen : public TextScreen {
 public:
  using TextScreen::TextScreen;

  void Refresh() override {
    text_.SetText([](const TextStyle& style) {
      return absl::StrCat(style.Bold("Keys"), "\n", kKeysHelp, "\n", style.Bold("Figures"), "\n",
                          kMarksHelp);
    });
  }
};

class InfoScreen : public TextScreen {
 public:
  using TextScreen::TextScreen;

  void Refresh() override {
    context_.worker.Run(
        this,
        [profile = context_.profile, style = TextStyle{.width = context_.width, .color = true}] {
          std::string text;
          for (const Warning& warning : profile->warnings.all()) {
            absl::StrAppend(&text, style.Alert("warning: " + WarningText(warning)), "\n");
          }
          return absl::StrCat(text, text.empty() ? "" : "\n",
                              InfoText(*profile, kMostInfoRows, style));
        },
        [this](std::string text) {
          text_.SetText([text = std::move(text)](const TextStyle&) { return text; });
        });
  }
};

}  // namespace

std::unique_ptr<Screen> MakeInfoScreen(Context& context) {
  return std::make_unique<InfoScreen>(context);
}
std::unique_ptr<Screen> MakeHelpScreen(Context& context) {
  return std::make_unique<HelpScreen>(context);
}

}  // namespace callspan::tui
