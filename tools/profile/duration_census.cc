// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/duration_census.h"

namespace callspan {

DurationCensus::Cut DurationCensus::Fit(uint64_t budget) const {
  uint64_t left_out = all_.count;
  uint32_t first = format::kBucketCount;
  for (; first > 0 && buckets_[first - 1].weight <= budget; --first) {
    budget -= buckets_[first - 1].weight;
    left_out -= buckets_[first - 1].count;
  }
  if (left_out == 0) return {};
  return {first < format::kBucketCount ? format::BucketStartNs(first) : ~uint64_t{0}, left_out};
}

}  // namespace callspan
