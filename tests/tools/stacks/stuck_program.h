// SPDX-License-Identifier: Apache-2.0
// A fixture that starts stuck.c and reads it while it hangs.
#ifndef CALLSPAN_TESTS_TOOLS_STACKS_STUCK_PROGRAM_H_
#define CALLSPAN_TESTS_TOOLS_STACKS_STUCK_PROGRAM_H_

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include "tests/support/end_to_end.h"

namespace callspan::test {

class StuckProgramTest : public EndToEndTest {
 protected:
  void Build(const Strings& flags = {}) const {
    CompileFile(SourcePath("tests/tools/stacks/stuck.c"),
                Strings{"-g", "-pthread", "-fno-optimize-sibling-calls"} + flags);
  }

  // Returns the pid of the command, once the program is stuck.
  std::string Start(const Strings& command, const Strings& variables = {}) {
    start_ = std::chrono::steady_clock::now();
    process_ = std::make_unique<Subprocess>(Command{
        command, Strings{std::string("CALLSPAN_OUT=") + kRecording} + variables, dir().path()});
    if (!process_->WaitForOutput("ready")) throw std::runtime_error(process_->Wait().err);
    return std::to_string(process_->pid());
  }

  // No call can have lasted longer.
  int64_t ElapsedNs() const {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
  }

  static Json Named(const Json& list, const std::string& name, const std::string& key = "name") {
    for (const Json& item : list.Items()) {
      if (item[key].String() == name) return item;
    }
    throw std::runtime_error("there is no " + name);
  }

  Json Function(const std::string& input, const std::string& name) const {
    return Named(Query({"report", input})["functions"], name);
  }

  // The thread of that name, once it is in a system call.
  Json BlockedThread(const std::string& input, const std::string& name) const {
    for (int attempt = 0; attempt < 1000; ++attempt, usleep(10'000)) {
      Json thread = Named(Query({"stacks", input})["threads"], name, "thread_name");
      if (!thread["system_call"].IsNull()) return thread;
    }
    throw std::runtime_error(name + " does not block");
  }

  Subprocess& process() { return *process_; }

 private:
  std::chrono::steady_clock::time_point start_;
  std::unique_ptr<Subprocess> process_;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_TOOLS_STACKS_STUCK_PROGRAM_H_
