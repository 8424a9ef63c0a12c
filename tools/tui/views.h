// SPDX-License-Identifier: Apache-2.0
// The recording behind the browser: makes a profile for each choice of thread or folding, and reads
// a running program's recording again and again.
#ifndef CALLSPAN_TOOLS_TUI_VIEWS_H_
#define CALLSPAN_TOOLS_TUI_VIEWS_H_

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "tools/load/load.h"
#include "tools/tui/screen.h"

namespace callspan::tui {

struct RecordingView {
  LoadOptions load;
  ViewOptions view;
  std::string thread_name = {};  // Of one that was chosen from the menu.
  // The rest is set by Read.
  std::shared_ptr<const LoadedRecording> recording = {};
  std::shared_ptr<Profile> profile = {};

  // Makes the profile, after reading the files if `recording` is null.
  absl::Status Read();
};

class Views {
 public:
  // `on_change` is called once the context has a new profile.
  Views(Context& context, RecordingView first, std::function<void()> on_change);

  const std::string& thread_name() const { return current_.thread_name; }
  // Whether a change that the user asked for is under way.
  bool changing() const { return context_.worker.IsBusyFor(this); }

  Menu ThreadMenu();
  void ToggleRecursion();
  void ToggleInlined();

  // Call it often. It starts a new reading if the program is running and one is due.
  void Follow();

 private:
  void KeepThreadCosts();
  void Change(const void* owner, RecordingView wanted, const std::string& message);

  Context& context_;
  RecordingView current_;
  std::map<uint32_t, Costs> thread_costs_;  // By tid, from the last view that had the thread.
  const std::function<void()> on_change_;
  std::chrono::steady_clock::time_point next_reading_;  // Also the owner of those jobs.
};

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_VIEWS_H_
