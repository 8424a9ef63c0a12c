// SPDX-License-Identifier: Apache-2.0
// A fixture that starts server.c with no variable, and attaches to it.
#ifndef CALLSPAN_TESTS_TOOLS_ATTACH_ATTACH_FIXTURE_H_
#define CALLSPAN_TESTS_TOOLS_ATTACH_ATTACH_FIXTURE_H_

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

#include "tests/support/end_to_end.h"

namespace callspan::test {

class AttachFixture : public EndToEndTest {
 protected:
  void BuildWithProbes(const Strings& flags = {}) const {
    CompileFile(Source("server.c"), Strings{"-O2", "-pthread"} + flags, "server");
  }

  void BuildPlain(const std::string& name, const Strings& flags = {}) const {
    Succeed(Strings{"cc", "-O2", "-pthread", Source(name + ".c"), "-o", name} + flags);
  }

  void Start(const Strings& launcher = {}, const Strings& variables = {}) {
    const std::string fifo = dir().path() + "/commands";
    mkfifo(fifo.c_str(), 0);
    chmod(fifo.c_str(), 0666);
    commands_.close();
    server_ = std::make_unique<Subprocess>(
        Command{launcher + Strings{"./server", fifo}, variables, dir().path()});
    if (!server_->WaitForOutput("ready")) throw std::runtime_error(server_->Wait().err);
    commands_ = std::ofstream(fifo);
    asked_ = 0;
  }

  std::string Pid() const { return std::to_string(server_->pid()); }

  // Returns the server's answer to the last of the commands.
  int Ask(const std::string& commands) {
    commands_ << commands << std::flush;
    asked_ += commands.size();
    const std::string mark = " <" + std::to_string(asked_) + ">";
    if (!server_->WaitForOutput(mark)) throw std::runtime_error("the server has died");
    const std::string output = server_->Output();
    return std::stoi(output.substr(output.rfind('\n', output.find(mark))));
  }

  // The server must have noticed nothing.
  void Quit() {
    commands_ << 'q' << std::flush;
    const Outcome outcome = server_->Wait();
    EXPECT_TRUE(outcome.ok()) << outcome;
    EXPECT_EQ(outcome.err, "");
  }

  Strings AttachWords(const Strings& options) const {
    return Strings{CallspanPath(), "attach", Pid(), "-o", kRecording} + options;
  }

  // Returns once the command has said `text`.
  std::unique_ptr<Subprocess> BeginAttach(const Strings& options, const std::string& text) const {
    auto attach = std::make_unique<Subprocess>(Command{
        Strings{"sh", "-c", "exec \"$@\" 2>&1", "sh"} + AttachWords(options), {}, dir().path()});
    if (!attach->WaitForOutput(text)) throw std::runtime_error(attach->Wait().out);
    return attach;
  }

  // Presses Ctrl-C, and returns all that the command has said.
  static std::string EndAttach(Subprocess& attach) {
    kill(attach.pid(), SIGINT);
    const Outcome outcome = attach.Wait();
    EXPECT_TRUE(outcome.ok()) << outcome;
    return outcome.out;
  }

  // Records the commands of a server that is otherwise idle.
  std::string RecordCommands(const std::string& commands, const Strings& options) {
    const auto attach = BeginAttach(options, "waiting for process");
    Ask(commands);
    return EndAttach(*attach);
  }

  std::string ProcFile(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream("/proc/" + Pid() + "/" + name).rdbuf();
    return text.str();
  }

  // The server's descriptors, threads, timers and mapped recordings.
  std::string Holdings() const {
    std::string text = ProcFile("timers");
    for (const char* folder : {"/fd", "/task"}) {
      for (const auto& entry : std::filesystem::directory_iterator("/proc/" + Pid() + folder))
        text += entry.path().string() + "\n";
    }
    return text + (ProcFile("maps").find(".cspan") != std::string::npos ? "a recording" : "");
  }

  static bool Eventually(const std::function<bool()>& condition) {
    for (int attempt = 0; attempt < 6000; ++attempt, usleep(10'000)) {
      if (condition()) return true;
    }
    return false;
  }

  std::string State() const {
    return Query({"info", kRecording})["processes"].Items().at(0)["state"].String();
  }

 private:
  static std::string Source(const std::string& name) {
    return SourcePath("tests/tools/attach/" + name);
  }

  std::unique_ptr<Subprocess> server_;
  std::ofstream commands_;
  size_t asked_ = 0;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_TOOLS_ATTACH_ATTACH_FIXTURE_H_
