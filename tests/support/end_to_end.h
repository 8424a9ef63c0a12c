// SPDX-License-Identifier: Apache-2.0
// A fixture that uses callspan as a user does, in a directory of its own:
//
//   const std::string app = Compile("app.c", "int main(void) { return 0; }");
//   Record({app}, {"CALLSPAN_MODE=trace"});
//   EXPECT_EQ(Report().Calls("main"), 1);
//
// A step that must succeed throws if it does not, which fails the test with the command's output.
#ifndef CALLSPAN_TESTS_SUPPORT_END_TO_END_H_
#define CALLSPAN_TESTS_SUPPORT_END_TO_END_H_

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "tests/support/json.h"
#include "tests/support/results.h"
#include "tests/support/subprocess.h"
#include "tests/support/temp_dir.h"

namespace callspan::test {

inline constexpr int64_t kMs = 1'000'000;  // In nanoseconds.

// Absolute paths of files in the repository and in the build tree.
std::string SourcePath(std::string_view relative);
std::string BuildPath(std::string_view relative);
inline std::string CallspanPath() { return BuildPath("bin/callspan"); }

Strings operator+(Strings first, const Strings& second);

// For `EXPECT_TRUE(Contains(outcome.err, "remedy"))`; much cheaper to compile than gMock.
testing::AssertionResult Contains(std::string_view text, std::string_view part);

class EndToEndTest : public testing::Test {
 protected:
  // The file that Record writes, and that the views read by default.
  static constexpr char kRecording[] = "test.cspan";

  // Any command, and the callspan command, in the test's directory. They may fail.
  Outcome Execute(const Strings& arguments, const Strings& variables = {}) const;
  Outcome Callspan(const Strings& arguments, const Strings& variables = {}) const;
  // As Execute, but it must succeed.
  Outcome Succeed(const Strings& arguments, const Strings& variables = {}) const;

  // Builds a source file with `callspan cc` if it ends in .c, else with `callspan c++`, and returns
  // the path of the output, which is named after the source unless `output` is given.
  std::string CompileFile(const std::string& source, const Strings& flags = {},
                          const std::string& output = "") const;
  std::string Compile(const std::string& name, std::string_view text, const Strings& flags = {},
                      const std::string& output = "") const;

  // Runs a program, without `callspan run`, with CALLSPAN_OUT set to kRecording. It may fail.
  Outcome Record(const Strings& arguments, const Strings& variables = {}) const;

  // The result of `callspan ARGUMENTS --json`, which must succeed.
  Json Query(const Strings& arguments) const;
  Results Report(const Strings& arguments = {kRecording}) const;
  Results Tree(const Strings& arguments = {kRecording}) const;

  int64_t SizeOf(const std::string& name = kRecording) const;

  const TempDir& dir() const { return dir_; }

 private:
  TempDir dir_;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_SUPPORT_END_TO_END_H_
