// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_SUPPORT_SUBPROCESS_H_
#define CALLSPAN_TESTS_SUPPORT_SUBPROCESS_H_

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace callspan::test {

using Strings = std::vector<std::string>;

struct Command {
  Strings arguments = {};
  // NAME=value. They are added to the test's own variables, less any CALLSPAN_ ones.
  Strings variables = {};
  std::string directory = {};
  std::string input = {};
  // The process group is then killed. Generous, because a loaded machine must not fail a test.
  int timeout_seconds = 600;
};

struct Outcome {
  int pid = 0;
  int exit_code = -1;  // -1 after a signal.
  int signal = 0;
  std::string out;
  std::string err;

  bool ok() const { return exit_code == 0; }
};

// Prints the status and both streams, for `EXPECT_TRUE(outcome.ok()) << outcome`.
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A running command, in a process group of its own. Killed if it is not waited for.
class Subprocess {
 public:
  explicit Subprocess(const Command& command);
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  int pid() const { return pid_; }
  // Its standard output so far.
  std::string Output() const;
  // False if the process ends or times out before it has printed `text`.
  bool WaitForOutput(std::string_view text) const;
  Outcome Wait();

 private:
  bool EndsWithin(int milliseconds) const;

  int timeout_seconds_;
  // Memory files rather than pipes: nothing blocks, however much is written.
  int out_;
  int err_;
  int pid_ = 0;
  int pidfd_ = -1;
};

Outcome RunCommand(const Command& command);

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_SUPPORT_SUBPROCESS_H_
