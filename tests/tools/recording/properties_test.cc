// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "tests/fuzz/read_everything.h"
#include "tests/support/random_run.h"
#include "tools/load/merge_files.h"

namespace callspan::test {
namespace {

TEST_F(PropertyTest, FileCutAtAnyByteIsRefusedOrGivesItsReadablePart) {
  const Model model = RandomRun(7, 30);
  uint64_t calls = 0;
  bool readable = false;
  for (size_t size = 0; size < model.bytes.size(); ++size) {
    path_ = dir_.Write("cut.cspan", model.bytes.substr(0, size));
    absl::StatusOr<Profile> profile = LoadProfile({.inputs = {path_}});
    ASSERT_TRUE(profile.ok() || !readable) << size << profile.status();
    readable = profile.ok();
    if (!readable) continue;
    ASSERT_TRUE(profile->warnings.damaged()) << size;
    ASSERT_GE(profile->costs.calls, calls) << size;
    calls = profile->costs.calls;
    if (profile->threads.empty()) continue;
    for (const Call& call : Collector(*profile).calls) ASSERT_LE(call.end_ns, model.end_ns) << size;
  }
  EXPECT_EQ(calls, model.calls.size());
}

TEST_F(PropertyTest, CorruptFilesKeepThePromisesOfAProfile) {
  std::mt19937 random(1);
  const std::string unpacked = RandomRun(3, 40).bytes;
  path_ = dir_.Write("run.cspan", unpacked);
  ASSERT_TRUE(MergeFiles({{path_}, path_}).ok());
  const std::string packed = ReadFile(path_);
  int damaged = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = round % 2 == 0 ? unpacked : packed;
    for (int edit = 0; edit < 12; ++edit)
      bytes[random() % bytes.size()] = static_cast<char>(random() % 2 == 0 ? random() : 0xff);
    const absl::StatusOr<Profile> profile = ReadEverything(bytes);
    damaged += static_cast<int>(profile.ok() && profile->warnings.damaged());
  }
  EXPECT_GT(damaged, 100);
}

}  // namespace
}  // namespace callspan::test
