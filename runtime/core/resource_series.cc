// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/resource_series.h"

namespace callspan::runtime {
namespace {

using format::ResourceSampleRecord;

constexpr size_t kMaxReadings = 256;
constexpr uint64_t kFirstIntervalNs = 10 * kNsPerMs;
constexpr uint64_t kIntervalWithoutSeriesNs = 100 * kNsPerMs;

}  // namespace

// A record cannot be removed, but readers skip one of no kind.
void ResourceSeries::KeepOnly(size_t count) {
  for (size_t i = count; i < readings_->size(); ++i) (*readings_)[i]->header.kind = {};
  count_ = count;
}

void ResourceSeries::Add(uint64_t now_ticks, const format::ResourceUse& use) {
  ResourceReadings& readings = *readings_;
  if (count_ == kMaxReadings) {
    for (size_t i = 0; i < kMaxReadings / 2; ++i) *readings[i] = *readings[2 * i];
    KeepOnly(kMaxReadings / 2);
    ++halvings_;
  }
  next_ticks_ = now_ticks + NsToTicks(kFirstIntervalNs << halvings_);
  ResourceSampleRecord reading{};
  reading.header = {ResourceSampleRecord::kKind, sizeof(reading)};
  reading.ticks = now_ticks;
  reading.resources = use;
  if (count_ < readings.size()) {
    *readings[count_++] = reading;
  } else if (ResourceSampleRecord* stored = records_->Append(reading)) {
    if (readings.Append(state.arena, stored)) ++count_;
  }
}

void ResourceSeries::Skip(uint64_t now_ticks) {
  next_ticks_ = now_ticks + NsToTicks(kIntervalWithoutSeriesNs);
}

}  // namespace callspan::runtime
