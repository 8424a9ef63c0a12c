// SPDX-License-Identifier: Apache-2.0
// Percentiles and a histogram of any number of wall times, in bounded memory.
#ifndef CALLSPAN_TOOLS_CALLS_TIME_DISTRIBUTION_H_
#define CALLSPAN_TOOLS_CALLS_TIME_DISTRIBUTION_H_

#include <cstdint>
#include <vector>

#include "tools/profile/profile.h"

namespace callspan {

struct HistogramBucket {
  uint64_t from_ns;
  uint64_t to_ns;  // Not included.
  uint64_t count;
};

// Keeps the times themselves while they are few, and after that only buckets 3% wide.
class TimeDistribution {
 public:
  TimeDistribution() = default;
  explicit TimeDistribution(const SessionTimes& times);

  void Add(uint64_t ns);
  void Add(const TimeDistribution& other);
  // Frees the times themselves; percentiles are then within 1.6%.
  void KeepBucketsOnly();
  // Replaces the maximum that the runtime recorded with `ns`, the reader's time for the same call,
  // if they are close. They differ a little because each converts ticks with other clock readings.
  void RefineMax(uint64_t ns);

  uint64_t count() const { return count_; }
  uint64_t max_ns() const { return max_ns_; }
  bool exact() const { return times_.size() == count_; }

  // The bounds of the time that has `rank` others before it; they are equal if it is exact.
  HistogramBucket AtRank(uint64_t rank) const;
  // By nearest rank; zero if there are no times.
  uint64_t Percentile(uint32_t percent) const;
  // The buckets that are not empty, in order.
  std::vector<HistogramBucket> Histogram() const;

 private:
  void AddToBucket(uint32_t bucket, uint64_t count);

  uint64_t count_ = 0;
  uint64_t max_ns_ = 0;
  mutable std::vector<uint64_t> times_;  // In no order.
  uint32_t first_bucket_ = 0;
  std::vector<uint64_t> buckets_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_TIME_DISTRIBUTION_H_
