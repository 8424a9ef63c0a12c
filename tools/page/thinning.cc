// SPDX-License-Identifier: Apache-2.0
#include "tools/page/thinning.h"

#include <algorithm>
#include <bit>

#include "tools/base/arithmetic.h"
#include "tools/stream/recorded_values.h"

namespace callspan::page {
namespace {

constexpr uint64_t kMaxSlices = 4000;
constexpr uint64_t kSliceUnitNs = 1000;

}  // namespace

ThinnedSums::ThinnedSums(uint64_t start_ns, uint64_t end_ns, size_t max_rows)
    : length_ns_(end_ns - start_ns),
      max_rows_(max_rows),
      slice_ns_(kSliceUnitNs * std::bit_ceil(length_ns_ / kMaxSlices / kSliceUnitNs + 1)) {}

void ThinnedSums::AddCall(uint32_t thread, PathId node, const Span& span) {
  if ((span.flags & (kSpanResumed | kSpanStartClipped)) == 0) {
    ++cells_[{thread, span.start_ns / slice_ns_, node}].calls;
  }
  Spread(thread, node, span.start_ns, span.end_ns, span.wall_ns(), &Sums::wall_ns);
}

void ThinnedSums::AddWait(uint32_t thread, PathId node, const Wait& wait) {
  Spread(thread, node, wait.start_ns, wait.end_ns, wait.wait_ns, &Sums::wait_ns);
  Spread(thread, node, wait.start_ns, wait.end_ns, wait.preempted_ns, &Sums::preempted_ns);
}

void ThinnedSums::AddSamples(uint32_t thread, PathId node, const Sample& sample,
                             uint64_t interval_ns) {
  const uint64_t end_ns = std::max(sample.end_ns, sample.start_ns + 1);
  const auto spread = [&](uint64_t amount, uint64_t Sums::* field) {
    Spread(thread, node, sample.start_ns, end_ns, amount, field);
  };
  const uint64_t time_ns = sample.count * interval_ns;
  spread(sample.count, &Sums::samples);
  spread(time_ns, &Sums::wall_ns);
  if (sample.state != format::kRunning) spread(time_ns, &Sums::wait_ns);
  if (sample.state == format::kPreempted) spread(time_ns, &Sums::preempted_ns);
}

void ThinnedSums::Spread(uint32_t thread, PathId node, uint64_t start_ns, uint64_t end_ns,
                         uint64_t amount, uint64_t Sums::* field) {
  while (start_ns < end_ns) {
    const uint64_t slice = start_ns / slice_ns_;
    const uint64_t inside_ns = slice_ns_ - start_ns % slice_ns_;
    const uint64_t left_ns = end_ns - start_ns;
    const uint64_t part = inside_ns >= left_ns ? amount : Prorated(amount, inside_ns, left_ns);
    cells_[{thread, slice, node}].*field += part;
    amount -= part;
    start_ns += std::min(inside_ns, left_ns);
  }
  WidenIfFull();
}

void ThinnedSums::WidenIfFull() {
  while (cells_.size() > max_rows_ && slice_ns_ < length_ns_) {
    absl::flat_hash_map<Key, Sums> wider;
    for (const auto& [key, sums] : cells_) {
      const auto& [thread, slice, node] = key;
      Sums& joined = wider[{thread, slice / 2, node}];
      joined.calls += sums.calls;
      joined.wall_ns += sums.wall_ns;
      joined.wait_ns += sums.wait_ns;
      joined.preempted_ns += sums.preempted_ns;
      joined.samples += sums.samples;
    }
    cells_ = std::move(wider);
    slice_ns_ *= 2;
  }
}

std::vector<std::vector<ThinnedSums::Row>> ThinnedSums::Rows(size_t thread_count) const {
  std::vector<std::vector<Row>> threads(thread_count);
  for (const auto& [key, sums] : cells_) {
    const auto& [thread, slice, node] = key;
    threads[thread].push_back({slice, node, sums});
  }
  for (std::vector<Row>& rows : threads) {
    std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(row.slice, row.node); });
  }
  return threads;
}

void TrackBuilder::OnOpen(const Span& span) {
  if (track_.levels.size() < span.depth + 2) track_.levels.resize(span.depth + 2);
  callers_.push_back(
      {paths_.Child(callers_.back().node, span.function), track_.levels[span.depth + 1].size()});
}

void TrackBuilder::OnClose(const Span& span) {
  const Caller closed = callers_.back();
  callers_.pop_back();
  if (span.wall_ns() >= thinning_.min_call_ns) {
    std::vector<Interval>& level = track_.levels[span.depth];
    if ((span.flags & (kSpanResumed | kSpanStartClipped)) != 0) {
      track_.continued.emplace_back(span.start_ns, closed.node);
    }
    if (span.values != nullptr && counts_.value_bytes < kMaxValueBytes) {
      track_.values.push_back({span.depth, level.size(), ValuesOf(span.values).Text()});
      counts_.value_bytes += track_.values.back().text.size();
    }
    level.push_back({span.start_ns, span.end_ns, closed.node, 0, 0, span.flags});
    return;
  }
  ++counts_.calls;
  sums_.AddCall(track_.thread, closed.node, span);
  AddToBlock(span, closed);
}

void TrackBuilder::AddToBlock(const Span& span, const Caller& closed) {
  // Its callees are shorter still, and vanish into the same block.
  std::vector<Interval>& below = track_.levels[span.depth + 1];
  uint64_t calls = 1;
  for (; below.size() > closed.first_row; below.pop_back()) calls += below.back().amount;

  Caller& caller = callers_.back();
  std::vector<Interval>& level = track_.levels[span.depth];
  if (level.size() == caller.first_row || level.back().amount == 0 ||
      span.start_ns - level.back().end_ns > thinning_.max_gap_ns) {
    level.push_back({span.start_ns, span.start_ns, closed.node, 0});
    caller.longest_ns = 0;
  }
  Interval& block = level.back();
  block.end_ns = span.end_ns;
  block.amount += calls;
  if (span.wall_ns() > caller.longest_ns) {
    caller.longest_ns = span.wall_ns();
    block.node = closed.node;
  }
}

void TrackBuilder::OnWait(const Wait& wait) {
  const PathId node = callers_.back().node;
  if (node == kNoPath || wait.wait_ns == 0) return;
  if (wait.wait_ns >= thinning_.min_wait_ns) {
    track_.waits.push_back({wait.start_ns, wait.end_ns, node, wait.wait_ns, wait.preempted_ns});
    return;
  }
  ++counts_.waits;
  sums_.AddWait(track_.thread, node, wait);
}

void TrackBuilder::OnMarker(const Marker& marker) {
  if (markers_seen_++ % thinning_.marker_stride != 0) return;
  track_.markers.push_back({marker.time_ns, std::string(marker.text)});
}

}  // namespace callspan::page
