// SPDX-License-Identifier: Apache-2.0
// Between two reads of the counter, only some thirty instructions run for free. These ceilings keep
// the hot paths from growing unnoticed.
#include <sstream>
#include <string>

#include "tests/support/end_to_end.h"

#ifdef __x86_64__

namespace callspan::test {
namespace {

class HookCeilingTest : public EndToEndTest {
 protected:
  Strings Instructions(const std::string& file, const std::string& symbol) const {
    std::istringstream lines(
        Succeed({"objdump", "--no-show-raw-insn", "--disassemble=" + symbol, file}).out);
    Strings instructions;
    for (std::string line; std::getline(lines, line);) {
      const size_t tab = line.find(":\t");
      if (tab != std::string::npos) instructions.push_back(line.substr(tab + 2));
    }
    return instructions;
  }

  // The likely path comes first, and ends at the first return.
  static size_t StraightLine(const Strings& instructions) {
    for (size_t i = 0; i < instructions.size(); ++i) {
      if (instructions[i].starts_with("ret")) return i + 1;
    }
    return SIZE_MAX;
  }
};

TEST_F(HookCeilingTest, TheRuntimesHooks) {
  for (const auto& [hook, ceiling] :
       std::map<std::string, size_t>{{"callspan_hook_enter_time", 34},
                                     {"callspan_hook_exit_time", 32},
                                     {"callspan_hook_enter_trace", 49},
                                     {"callspan_hook_exit_trace", 43},
                                     {"callspan_hook_enter_time_budget", 41},
                                     {"callspan_hook_exit_time_budget", 34},
                                     {"callspan_hook_enter", 30}}) {
    EXPECT_LE(StraightLine(Instructions(BuildPath("lib/callspan/callspan_runtime.o"), hook)),
              ceiling)
        << hook;
  }
}

TEST_F(HookCeilingTest, TheProbesOfThePass) {
  const std::string object =
      Compile("twice.c", "int twice(int x) { return 2 * x; }", {"-O2", "-c"}, "twice.o");
  const Strings instructions = Instructions(object, "twice");
  EXPECT_LE(StraightLine(instructions), 12);
  EXPECT_LE(instructions.size(), 22);
}

}  // namespace
}  // namespace callspan::test

#endif
