// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {
namespace {

using UsageTest = EndToEndTest;

TEST_F(UsageTest, BadUsageNamesTheOption) {
  RecordingBuilder recording;
  recording.AddThread().Call("f", 10);
  dir().Write(kRecording, recording.Bytes());
  const std::vector<std::pair<Strings, Strings>> refusals = {
      {{"reprot"}, {"unknown command 'reprot'"}},
      {{"report", "--jsno"}, {"unknown option --jsno", "callspan help report"}},
      {{"report", "--js"}, {"unknown option --js"}},
      {{"report", "-x"}, {"unknown option -x"}},
      {{"report", "--json=no"}, {"--json takes no value"}},
      {{"report", "--sort=size"}, {"--sort", "self, total", "'size'"}},
      {{"report", "--limit=", kRecording}, {"--limit= needs a value"}},
      {{"report", "-n"}, {"-n needs a value"}},
      {{"report", "--exclude", "--json"}, {"--exclude needs a value"}},
      {{"report", "--exclude", "-n", "3"}, {"--exclude needs a value"}},
      {{"report", "--exclude", "--", kRecording}, {"--exclude needs a value"}},
      {{"report", "--depth=0"}, {"--depth must be at least 1"}},
      {{"report", "--from=5"}, {"--from", "such as 250us"}},
      {{"report", "--from=1ns"}, {"needs a timeline", "--mode=trace"}},
      {{"report", "--from=2s", "--to=1s"}, {"later than --from"}},
      {{"report", "--pid=2"}, {"pid 2", "callspan info"}},
      {{"merge"}, {"--out is required"}},
  };
  for (const auto& [arguments, parts] : refusals) {
    const Outcome outcome = Callspan(arguments);
    EXPECT_EQ(outcome.exit_code, 2) << outcome;
    EXPECT_EQ(outcome.out, "");
    for (const std::string& part : parts) EXPECT_TRUE(Contains(outcome.err, part));
  }
}

}  // namespace
}  // namespace callspan::test
