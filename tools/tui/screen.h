// SPDX-License-Identifier: Apache-2.0
// One screen of the browser, and what all of them share.
#ifndef CALLSPAN_TOOLS_TUI_SCREEN_H_
#define CALLSPAN_TOOLS_TUI_SCREEN_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/symbols/source_files.h"
#include "tools/totals/report_rows.h"
#include "tools/tui/display.h"
#include "tools/tui/worker.h"

namespace callspan::tui {

struct Menu {
  std::string title;
  std::vector<std::string> items = {};
  size_t current = 0;
  std::function<void(size_t item)> choose = {};
};

struct Context {
  std::shared_ptr<Profile> profile;
  SortKey sort;
  bool all_threads;
  SourceMap source_map;
  // The label of the selected function, which unlike its id holds when a recording is read again.
  std::string function = {};
  std::string search = {};
  std::string message = {};  // Shown until the next key.
  size_t width = 0;
  Worker worker = {};
};

class Screen {
 public:
  explicit Screen(Context& context) : context_(context) {}
  virtual ~Screen() = default;

  // When it comes into view.
  virtual void Enter() { Refresh(); }
  // When the context changes while it is in view. Work that takes time is a job of the worker, with
  // the screen as its owner; no key comes until that is delivered.
  virtual void Refresh() = 0;
  // Frees what it holds of a profile that has been replaced.
  virtual void Forget() = 0;

  virtual void Draw(const Pane& pane) = 0;
  // Returns whether the key means something here.
  virtual bool OnKey(int key) = 0;
  // Goes to the next match of Context::search. Returns whether there is one.
  virtual bool Find(bool forward) = 0;

  // A line about the selected row.
  virtual std::string Detail() const { return ""; }
  // Its own keys, in a few words.
  virtual std::string Hints() const { return ""; }
  // None if its rows have no order to choose.
  virtual std::optional<Menu> SortMenu() { return std::nullopt; }

 protected:
  Context& context_;
};

// kNoFunction if there is none.
FunctionId FunctionLabelled(const Profile& profile, const std::string& label);
// Where it is defined, and its whole signature.
std::string FunctionDetail(const Function& function);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_SCREEN_H_
