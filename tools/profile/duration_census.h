// SPDX-License-Identifier: Apache-2.0
// Thins a timeline: finds the duration from which its items fit a budget.
#ifndef CALLSPAN_TOOLS_PROFILE_DURATION_CENSUS_H_
#define CALLSPAN_TOOLS_PROFILE_DURATION_CENSUS_H_

#include <cstdint>
#include <vector>

#include "runtime/format/records.h"

namespace callspan {

class DurationCensus {
 public:
  struct Cut {
    uint64_t min_ns = 0;    // Zero if all items fit.
    uint64_t left_out = 0;  // The number of items that are shorter.
  };

  // `weight` is what the item takes of a budget.
  void Add(uint64_t ns, uint64_t weight = 1) {
    Bucket& bucket = buckets_[format::BucketOf(ns)];
    ++bucket.count;
    bucket.weight += weight;
    ++all_.count;
    all_.weight += weight;
  }

  uint64_t count() const { return all_.count; }
  uint64_t weight() const { return all_.weight; }

  // Keeps the longest items, as many as fit.
  Cut Fit(uint64_t budget) const;

 private:
  struct Bucket {
    uint64_t count = 0;
    uint64_t weight = 0;
  };

  std::vector<Bucket> buckets_ = std::vector<Bucket>(format::kBucketCount);
  Bucket all_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_DURATION_CENSUS_H_
