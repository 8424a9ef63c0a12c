// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_RUNTIME_SUPPORT_SCENARIO_FIXTURE_H_
#define CALLSPAN_TESTS_RUNTIME_SUPPORT_SCENARIO_FIXTURE_H_

#include <algorithm>
#include <string>

#include "tests/support/end_to_end.h"

namespace callspan::test {

class ScenarioTest : public EndToEndTest {
 protected:
  void SetUp() override {
    program_ = CompileFile(SourcePath("tests/runtime/support/scenarios.c"),
                           {"-O1", "-pthread", "-I" + SourcePath("")});
  }

  Outcome Play(const Strings& arguments, const Strings& variables = {}) const {
    const Outcome outcome = Record(Strings{program_} + arguments, variables);
    EXPECT_TRUE(outcome.ok()) << outcome;
    return outcome;
  }

  // How many calls of the function the timeline holds.
  size_t OnTimeline(const std::string& function) const {
    return Query({"calls", "--function", function, kRecording})["calls"].Items().size();
  }

  static int64_t LineCount(const std::string& text) { return std::ranges::count(text, '\n'); }

  const std::string& program() const { return program_; }

 private:
  std::string program_;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_RUNTIME_SUPPORT_SCENARIO_FIXTURE_H_
