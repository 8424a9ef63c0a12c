// SPDX-License-Identifier: Apache-2.0
// A fixture that runs a command in a terminal: a tmux server with a socket of its own.
#ifndef CALLSPAN_TESTS_TOOLS_TUI_TERMINAL_FIXTURE_H_
#define CALLSPAN_TESTS_TOOLS_TUI_TERMINAL_FIXTURE_H_

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {

class TerminalTest : public EndToEndTest {
 protected:
  ~TerminalTest() override { Execute(Tmux() + Strings{"kill-server"}); }

  void Save() { dir().Write(kRecording, recording_.Bytes()); }

  // `command` is for the shell, with callspan on the path. "exit=STATUS" follows its output.
  void Start(const std::string& command, int columns = 80, int rows = 24) {
    Succeed(Tmux() +
            Strings{"new-session", "-d", "-x", std::to_string(columns), "-y", std::to_string(rows),
                    "sh", "-c",
                    "PATH=$0:$PATH; unset PAGER LESS; " + command + "; echo exit=$?; exec cat",
                    BuildPath("bin")});
  }

  void Press(const Strings& keys) { Succeed(Tmux() + Strings{"send-keys"} + keys); }
  void Resize(int columns, int rows) {
    Succeed(Tmux() +
            Strings{"resize-window", "-x", std::to_string(columns), "-y", std::to_string(rows)});
  }

  std::string Screen() { return Succeed(Tmux() + Strings{"capture-pane", "-p"}).out; }

  // Waits until the screen has all of `parts` and none of `absent`.
  testing::AssertionResult Shows(const Strings& parts, const Strings& absent = {}) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (true) {
      const std::string screen = Screen();
      const auto is_shown = [&](const std::string& part) {
        return screen.find(part) != std::string::npos;
      };
      if (std::ranges::all_of(parts, is_shown) && std::ranges::none_of(absent, is_shown))
        return testing::AssertionSuccess();
      if (std::chrono::steady_clock::now() > deadline)
        return testing::AssertionFailure() << "the screen is:\n" << screen;
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
    }
  }

  RecordingBuilder recording_{format::Mode::kTrace};
  ThreadBuilder& main_ = recording_.AddThread();

 private:
  static Strings Tmux() { return {"tmux", "-u", "-S", "tmux.socket", "-f", "/dev/null"}; }
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_TOOLS_TUI_TERMINAL_FIXTURE_H_
