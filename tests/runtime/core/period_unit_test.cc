// SPDX-License-Identifier: Apache-2.0
// What a drop replaces.
#include "tests/runtime/support/recording_fixture.h"

namespace callspan::runtime {
namespace {

using PeriodTest = RecordingTest;

void Offer(KeptSessions& kept, uint64_t wall_ns) CALLSPAN_LOCKED {
  if (!kept.MakeRoom(wall_ns)) return;
  SessionBlock* blocks = nullptr;
  format::TimelineHeader header{};
  const format::Unit exit = format::kExitBit;
  ASSERT_TRUE(kept.StorePart(1, &header, &exit, 1, &blocks));
  kept.Keep(wall_ns, blocks);
}

TEST_F(PeriodTest, KeptSessionsAreTheSlowestAndReuseTheirSpaceAfterADrop) {
  state.options.keep = format::Keep::kSlowest;
  state.options.keep_amount = 3;
  Start();
  const Exclusive exclusive;
  for (const uint64_t wall_ns : {50, 10, 40, 30, 60, 20})
    Offer(recording().period.kept_sessions, wall_ns);
  EXPECT_FALSE(recording().period.kept_sessions.MayKeep(40));
  EXPECT_TRUE(recording().period.kept_sessions.MayKeep(41));
  EXPECT_EQ(recording().session_blocks.size(), 3);

  recording().timelines.Drop();
  recording().period = recording().NewPeriod();
  for (const uint64_t wall_ns : {1, 2, 3}) Offer(recording().period.kept_sessions, wall_ns);
  EXPECT_TRUE(recording().period.kept_sessions.MayKeep(2));
  EXPECT_EQ(recording().session_blocks.size(), 3);
}

TEST_F(PeriodTest, TheSeriesOfResourcesIsBoundedAndADropBlanksIt) {
  Start();
  const Exclusive exclusive;
  for (uint64_t ticks = 0; ticks < 5000; ++ticks) recording().period.resources.Add(ticks, {});
  EXPECT_EQ(recording().resource_readings.size(), 256);
  EXPECT_EQ(recording().resource_readings[0]->header.kind, format::RecordKind::kResourceSample);
  recording().period = recording().NewPeriod();
  for (const auto* reading : recording().resource_readings)
    EXPECT_EQ(reading->header.kind, format::RecordKind{});
}

}  // namespace
}  // namespace callspan::runtime
