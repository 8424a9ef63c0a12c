// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/time_distribution.h"

#include <algorithm>

namespace callspan {
namespace {

constexpr size_t kMostExactTimes = 1 << 20;

}  // namespace

TimeDistribution::TimeDistribution(const SessionTimes& times) : max_ns_(times.max_ns) {
  for (uint32_t bucket = 0; bucket < times.buckets.size(); ++bucket) {
    if (times.buckets[bucket] != 0) AddToBucket(bucket, times.buckets[bucket]);
  }
}

void TimeDistribution::Add(uint64_t ns) {
  if (exact() && count_ < kMostExactTimes) {
    times_.push_back(ns);
  } else if (!times_.empty()) {
    KeepBucketsOnly();
  }
  max_ns_ = std::max(max_ns_, ns);
  AddToBucket(format::BucketOf(ns), 1);
}

void TimeDistribution::Add(const TimeDistribution& other) {
  if (exact() && other.exact() && count_ + other.count_ <= kMostExactTimes) {
    times_.insert(times_.end(), other.times_.begin(), other.times_.end());
  } else {
    KeepBucketsOnly();
  }
  max_ns_ = std::max(max_ns_, other.max_ns_);
  for (uint32_t i = 0; i < other.buckets_.size(); ++i) {
    AddToBucket(other.first_bucket_ + i, other.buckets_[i]);
  }
}

void TimeDistribution::KeepBucketsOnly() { times_ = std::vector<uint64_t>(); }

void TimeDistribution::RefineMax(uint64_t ns) {
  if (ns >= max_ns_ - max_ns_ / 200) max_ns_ = ns;
}

void TimeDistribution::AddToBucket(uint32_t bucket, uint64_t count) {
  if (buckets_.empty()) first_bucket_ = bucket;
  if (bucket < first_bucket_) {
    buckets_.insert(buckets_.begin(), first_bucket_ - bucket, 0);
    first_bucket_ = bucket;
  }
  const size_t index = bucket - first_bucket_;
  if (index >= buckets_.size()) buckets_.resize(index + 1);
  buckets_[index] += count;
  count_ += count;
}

HistogramBucket TimeDistribution::AtRank(uint64_t rank) const {
  if (rank >= count_) return {max_ns_, max_ns_, 0};
  if (exact()) {
    std::ranges::nth_element(times_, times_.begin() + static_cast<ptrdiff_t>(rank));
    return {times_[rank], times_[rank], 1};
  }
  for (const HistogramBucket& bucket : Histogram()) {
    if (rank < bucket.count) return bucket;
    rank -= bucket.count;
  }
  return {max_ns_, max_ns_, 0};
}

uint64_t TimeDistribution::Percentile(uint32_t percent) const {
  const auto rank = static_cast<uint64_t>((static_cast<__uint128_t>(count_) * percent + 99) / 100);
  if (rank >= count_) return max_ns_;
  const HistogramBucket bucket = AtRank(std::max<uint64_t>(rank, 1) - 1);
  return std::min(bucket.from_ns + (bucket.to_ns - bucket.from_ns) / 2, max_ns_);
}

std::vector<HistogramBucket> TimeDistribution::Histogram() const {
  std::vector<HistogramBucket> histogram;
  for (uint32_t i = 0; i < buckets_.size(); ++i) {
    if (buckets_[i] == 0) continue;
    const uint32_t bucket = first_bucket_ + i;
    histogram.push_back(
        {format::BucketStartNs(bucket), format::BucketStartNs(bucket + 1), buckets_[i]});
  }
  return histogram;
}

}  // namespace callspan
