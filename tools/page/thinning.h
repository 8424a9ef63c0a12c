// SPDX-License-Identifier: Apache-2.0
// Fits a timeline of any length into a page. The longest calls stay; each run of shorter ones
// becomes a block, and their costs are summed by slice of time, so that ranges stay exact.
#ifndef CALLSPAN_TOOLS_PAGE_THINNING_H_
#define CALLSPAN_TOOLS_PAGE_THINNING_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/path_table.h"
#include "tools/profile/profile.h"
#include "tools/stream/samples.h"
#include "tools/stream/spans.h"

namespace callspan::page {

// What was thinned out, by thread, slice and path. Slices widen as needed to bound its size.
class ThinnedSums {
 public:
  struct Sums {
    uint64_t calls = 0;
    uint64_t wall_ns = 0;  // In or under.
    uint64_t wait_ns = 0;  // In only.
    uint64_t preempted_ns = 0;
    uint64_t samples = 0;
  };
  struct Row {
    uint64_t slice;
    PathId node;
    Sums sums;
  };

  ThinnedSums(uint64_t start_ns, uint64_t end_ns, size_t max_rows);

  void AddCall(uint32_t thread, PathId node, const Span& span);
  void AddWait(uint32_t thread, PathId node, const Wait& wait);
  void AddSamples(uint32_t thread, PathId node, const Sample& sample, uint64_t interval_ns);

  uint64_t slice_ns() const { return slice_ns_; }
  // For each thread, in order of time.
  std::vector<std::vector<Row>> Rows(size_t thread_count) const;

 private:
  using Key = std::tuple<uint32_t, uint64_t, PathId>;

  void Spread(uint32_t thread, PathId node, uint64_t start_ns, uint64_t end_ns, uint64_t amount,
              uint64_t Sums::* field);
  void WidenIfFull();

  uint64_t length_ns_;
  size_t max_rows_;
  uint64_t slice_ns_;
  absl::flat_hash_map<Key, Sums> cells_;
};

struct Interval {
  uint64_t start_ns;
  uint64_t end_ns;
  PathId node;
  // The calls in a block, or zero for a single call; the time that a wait took; or the number of
  // samples.
  uint64_t amount;
  uint64_t preempted_ns = 0;  // Of a wait.
  uint32_t state = 0;         // The SpanFlags of a call, or the SampleState of samples.
};

struct Track {
  struct Mark {
    uint64_t time_ns;
    std::string text;
  };

  struct Values {
    uint32_t depth;
    size_t row;  // In its level.
    std::string text;
  };

  uint32_t thread = 0;
  std::vector<std::vector<Interval>> levels = {};  // By depth.
  // Where calls start that began earlier, and so are not counted there.
  std::vector<std::pair<uint64_t, PathId>> continued = {};
  std::vector<Interval> waits = {};
  std::vector<Interval> samples = {};
  std::vector<Mark> markers = {};
  std::vector<Values> values = {};
};

struct Thinning {
  uint64_t min_call_ns = 0;
  uint64_t min_wait_ns = 0;
  uint64_t max_gap_ns = 0;     // A longer gap between thinned calls ends a block.
  uint64_t marker_stride = 1;  // One marker in so many is kept.
};

// The text of the values of all calls. Later ones are drawn without theirs.
inline constexpr uint64_t kMaxValueBytes = 32 << 20;

struct ThinnedCounts {
  uint64_t calls = 0;
  uint64_t waits = 0;
  uint64_t value_bytes = 0;
};

class TrackBuilder : public SpanVisitor {
 public:
  TrackBuilder(const Thinning& thinning, PathTable<PathId>& paths, ThinnedSums& sums,
               ThinnedCounts& counts, Track& track)
      : thinning_(thinning), paths_(paths), sums_(sums), counts_(counts), track_(track) {}

  void OnOpen(const Span& span) override;
  void OnClose(const Span& span) override;
  void OnWait(const Wait& wait) override;
  void OnMarker(const Marker& marker) override;

 private:
  // An open call, or the thread itself.
  struct Caller {
    PathId node = kNoPath;
    size_t first_row = 0;     // Where its callees start in their level of the track.
    uint64_t longest_ns = 0;  // The longest call in the latest block of its callees.
  };

  void AddToBlock(const Span& span, const Caller& closed);

  const Thinning& thinning_;
  PathTable<PathId>& paths_;
  ThinnedSums& sums_;
  ThinnedCounts& counts_;
  Track& track_;
  std::vector<Caller> callers_ = {Caller()};
  uint64_t markers_seen_ = 0;
};

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_THINNING_H_
