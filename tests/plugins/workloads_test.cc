// SPDX-License-Identifier: Apache-2.0
// The workloads print what they print without probes, and their counts are callgrind's.
#include <map>
#include <sstream>
#include <string>

#include "tests/plugins/plugin_fixture.h"

namespace callspan::test {
namespace {

class WorkloadsTest : public PluginFixture {
 protected:
  void Check(const std::string& name, const std::string& size, const Strings& more = {},
             int plain_runs = 1) {
    const std::string source = SourcePath("bench/workloads/" + name);
    const Strings flags = Strings{"-O2", "-pthread"} + more;
    // GCC folds no function that has probes into another, and folding can change what is inlined.
    const Strings unfolded = IsClang() ? Strings{} : Strings{"-fno-ipa-icf"};
    Succeed(Strings{CompilerFor(source), source, "-o", "plain"} + flags + unfolded);
    const Strings callgrind = {"valgrind",          "--tool=callgrind",
                               "--demangle=no",     "--compress-strings=no",
                               "--separate-recs=1", "--callgrind-out-file=callgrind",
                               "./plain",           size};
    const std::string printed = Succeed(callgrind).out;
    ReadFunctions();
    CallCounts expected = CallgrindCounts();
    const size_t functions = expected.size();
    for (int run = 1; run < plain_runs; ++run) {
      Succeed(callgrind);
      CallCounts again = CallgrindCounts();
      std::erase_if(expected, [&](const auto& row) { return again[row.first] != row.second; });
    }
    ASSERT_GT(expected.size(), functions * 3 / 4);
    ASSERT_GE(expected.size(), 5U);

    const std::string app = BuildFile(source, flags);
    EXPECT_EQ(Succeed({app, size}).out, printed);
    for (const std::string mode : {"time", "trace", "count"}) {
      EXPECT_EQ(RecordSuccess({app, size}, {"CALLSPAN_MODE=" + mode}).out, printed) << mode;
      CallCounts counts;
      for (const Json& row : Query({"report", kRecording})["functions"].Items()) {
        if (addresses_.contains(row["symbol"].String())) {
          counts[NameOf(row["symbol"].String())] += row["calls"].Int();
        }
      }
      for (const auto& [symbol, calls] : expected) EXPECT_EQ(counts[symbol], calls) << symbol;
      EXPECT_EQ(counts.size(), functions) << mode;
    }
  }

 private:
  // Those of the plain program, less the start-up code.
  void ReadFunctions() {
    std::istringstream table(Succeed({"nm", "--defined-only", "--print-size", "plain"}).out);
    for (std::string line; std::getline(table, line);) {
      std::string address, size, type, symbol;
      std::istringstream(line) >> address >> size >> type >> symbol;
      if (symbol.empty() || symbol == "_start" || type.find_first_of("tTW") != 0) continue;
      // A clone's suffix begins with a dot. Jumps to a cold part are no calls.
      if (symbol.ends_with(".cold")) continue;
      const std::string source = symbol.substr(0, symbol.find('.'));
      addresses_[symbol] = address;
      addresses_.try_emplace(source, address);
      names_.try_emplace(address, source);
    }
  }

  const std::string& NameOf(const std::string& symbol) const {
    return names_.at(addresses_.at(symbol));
  }

  CallCounts CallgrindCounts() const {
    CallCounts counts;
    std::istringstream profile(dir().Read("callgrind"));
    std::string caller;
    std::string callee;
    for (std::string line; std::getline(profile, line);) {
      if (line.starts_with("cfn=")) callee = line.substr(4);
      if (line.starts_with("fn=")) caller = line.substr(3);
      if (!line.starts_with("calls=") || !addresses_.contains(callee)) continue;
      const auto is_part = [](const std::string& name) {
        return name.find(".part.") != std::string::npos;
      };
      const bool continues_call = is_part(callee) && !is_part(caller) &&
                                  addresses_.contains(caller) && NameOf(caller) == NameOf(callee);
      if (!continues_call) counts[NameOf(callee)] += std::stoll(line.substr(6));
    }
    return counts;
  }

  std::map<std::string, std::string> addresses_;
  std::map<std::string, std::string> names_;  // Two symbols may name one function.
};
CALLSPAN_PLUGIN_SUITE(WorkloadsTest);

TEST_P(WorkloadsTest, Calls) { Check("calls.c", "1000"); }
// Too few requests for a flush, after which the counts depend on the order of the threads.
TEST_P(WorkloadsTest, Requests) { Check("requests.cc", "200", {"-std=c++17"}); }

// These take long to compile: tests/trials/workloads.sh runs them.
TEST_P(WorkloadsTest, DISABLED_Json) { Check("json.cc", "1"); }

// It sorts with random pivots, so only the counts that several plain runs share are compared.
TEST_P(WorkloadsTest, DISABLED_Interpreter) {
  Check("interpreter.c", "1", {"-I/usr/share/duktape", "/usr/share/duktape/duktape.c", "-lm"}, 4);
}

}  // namespace
}  // namespace callspan::test
