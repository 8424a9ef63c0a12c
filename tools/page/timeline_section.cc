// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"
#include "tools/page/columns.h"
#include "tools/page/counters.h"
#include "tools/page/sections.h"
#include "tools/page/thinning.h"
#include "tools/profile/duration_census.h"
#include "tools/report/call_report.h"
#include "tools/stream/samples.h"
#include "tools/stream/spans.h"

namespace callspan::page {
namespace {

constexpr uint64_t kMaxWaits = 200'000;
constexpr uint64_t kMaxMarkers = 50'000;
constexpr uint64_t kMaxGapsInBlocks = 50'000;
constexpr size_t kMaxThinnedRows = 200'000;

struct Census : SpanVisitor {
  void OnClose(const Span& span) override { calls.Add(span.wall_ns()); }
  void OnWait(const Wait& wait) override { waits.Add(wait.wait_ns); }
  void OnMarker(const Marker&) override { ++marker_count; }

  DurationCensus calls;
  DurationCensus waits;

  uint64_t marker_count = 0;
};

uint64_t StrideFor(uint64_t count, uint64_t budget) {
  return count <= budget ? 1 : count / budget + 1;
}

void WriteIntervals(const std::vector<Interval>& intervals, const char* amount, JsonWriter& json) {
  uint64_t time_ns = 0;
  WriteColumn(json, "gap", intervals, [&](const Interval& interval) {
    return static_cast<int64_t>(interval.start_ns - std::exchange(time_ns, interval.end_ns));
  });
  WriteColumn(json, "duration", intervals,
              [](const Interval& interval) { return interval.end_ns - interval.start_ns; });
  WriteColumn(json, "node", intervals, &Interval::node);
  WriteColumn(json, amount, intervals, &Interval::amount);
}

void WriteThinned(const std::vector<ThinnedSums::Row>& rows, JsonWriter& json) {
  using Row = ThinnedSums::Row;
  json.Key("thinned").BeginObject();
  WriteColumn(json, "slice", rows, &Row::slice);
  WriteColumn(json, "node", rows, &Row::node);
  WriteColumn(json, "calls", rows, [](const Row& row) { return row.sums.calls; });
  WriteColumn(json, "wall", rows, [](const Row& row) { return row.sums.wall_ns; });
  WriteColumn(json, "wait", rows, [](const Row& row) { return row.sums.wait_ns; });
  WriteColumn(json, "preempted", rows, [](const Row& row) { return row.sums.preempted_ns; });
  WriteColumn(json, "samples", rows, [](const Row& row) { return row.sums.samples; });
  json.EndObject();
}

void WriteTrack(const Track& track, JsonWriter& json) {
  json.Field("thread", track.thread);
  WriteObjects(json, "levels", track.levels, [&](const std::vector<Interval>& level) {
    WriteIntervals(level, "merged", json);
    WriteColumn(json, "flags", level, &Interval::state);
  });
  WriteIntervals(track.waits, "wait", json.Key("waits").BeginObject());
  WriteColumn(json, "preempted", track.waits, &Interval::preempted_ns);
  json.EndObject();
  WriteIntervals(track.samples, "weight", json.Key("samples").BeginObject());
  WriteColumn(json, "state", track.samples, &Interval::state);
  json.EndObject().Key("continued").BeginObject();
  WriteColumn(json, "time", track.continued, [](const auto& call) { return call.first; });
  WriteColumn(json, "node", track.continued, [](const auto& call) { return call.second; });
  json.EndObject().Key("markers").BeginObject();
  WriteColumn(json, "time", track.markers, &Track::Mark::time_ns);
  WriteColumn(json, "text", track.markers, &Track::Mark::text);
  json.EndObject().Key("values").BeginObject();
  WriteColumn(json, "depth", track.values, &Track::Values::depth);
  WriteColumn(json, "row", track.values, &Track::Values::row);
  WriteColumn(json, "text", track.values, &Track::Values::text);
  json.EndObject();
}

// What the page must take out of each call in a range, to correct it as EstimateOverhead would.
void WriteProbeCost(const Profile& profile, uint32_t thread, JsonWriter& json) {
  const format::ProbeCost cost =
      profile.corrected ? profile.processes[profile.threads[thread].process].header.probe_cost
                        : format::ProbeCost();
  json.Key("probePs").BeginObject().Field("inside", cost.timed_inside_ps);
  json.Field("outside", cost.timed_outside_ps).EndObject();
}

class Timeline {
 public:
  explicit Timeline(const Subject& subject)
      : subject_(subject),
        profile_(subject.profile),
        sums_(profile_.range.from_ns, EndNs(profile_), kMaxThinnedRows) {
    for (uint32_t thread = 0; thread < profile_.threads.size(); ++thread)
      tracks_.push_back({thread});
  }

  absl::Status AddCalls(Paths& paths) {
    Census census;
    uint64_t thread_ns = 0;
    for (const Track& track : tracks_) {
      RETURN_IF_ERROR(StreamSpans(profile_, track.thread, census));
      thread_ns += EndNs(profile_) - profile_.range.from_ns;
    }
    const Thinning thinning = {
        .min_call_ns = census.calls.Fit(subject_.options.timeline_calls).min_ns,
        .min_wait_ns = census.waits.Fit(kMaxWaits).min_ns,
        .max_gap_ns = thread_ns / kMaxGapsInBlocks,
        .marker_stride = StrideFor(census.marker_count, kMaxMarkers),
    };
    ThinnedCounts counts;
    for (Track& track : tracks_) {
      TrackBuilder builder(thinning, paths, sums_, counts, track);
      RETURN_IF_ERROR(StreamSpans(profile_, track.thread, builder));
      std::erase_if(track.levels, [](const std::vector<Interval>& level) { return level.empty(); });
    }
    NoteThinning(thinning, counts, census.calls.count());
    return absl::OkStatus();
  }

  absl::Status AddSamples(Paths& paths) {
    std::vector<PathId> path_of_node;
    paths.AddNodes(profile_.nodes, path_of_node);
    uint64_t count = 0;
    RETURN_IF_ERROR(ForEachSample([&](const Sample&) { ++count; }));
    sample_stride_ = StrideFor(count, subject_.options.timeline_calls);
    if (sample_stride_ > 1)
      notes_.push_back(absl::StrCat("one sample in ", sample_stride_, " is drawn"));
    std::vector<uint64_t> seen(tracks_.size());
    return ForEachSample([&](const Sample& sample) {
      const PathId node = path_of_node[sample.node];
      if (seen[sample.thread]++ % sample_stride_ == 0) {
        tracks_[sample.thread].samples.push_back(
            {sample.start_ns, sample.end_ns, node, sample.count, 0, sample.state});
      } else {
        sums_.AddSamples(sample.thread, node, sample, SampleIntervalNs());
      }
    });
  }

  void Write(const std::vector<Counter>& counters, JsonWriter& json) {
    std::erase_if(tracks_,
                  [](const Track& track) { return track.levels.empty() && track.samples.empty(); });
    json.Field("start", profile_.range.from_ns).Field("end", EndNs(profile_));
    json.Field("thinning", absl::StrJoin(notes_, "; ")).Field("waitsThinned", waits_thinned_);
    json.Field("sliceWidth", sums_.slice_ns());
    json.Field("sampleInterval", SampleIntervalNs());
    json.Key("flagTexts").BeginArray();
    for (int flags = 0; flags <= UINT8_MAX; ++flags)
      json.Value(SpanFlagsText(static_cast<uint8_t>(flags)));
    json.EndArray();
    json.Field("sampleStride", sample_stride_);
    const auto thinned = sums_.Rows(profile_.threads.size());
    WriteObjects(json, "tracks", tracks_, [&](const Track& track) {
      WriteTrack(track, json);
      WriteProbeCost(profile_, track.thread, json);
      WriteThinned(thinned[track.thread], json);
    });
    WriteObjects(json, "counters", counters, [&](const Counter& counter) {
      json.Field("name", counter.name).Field("unit", counter.unit);
      WriteColumn(json, "time", counter.end_ns, std::identity());
      WriteColumn(json, "value", counter.values, std::identity());
    });
  }

 private:
  uint64_t SampleIntervalNs() const { return profile_.processes[0].header.sample_interval_ns; }

  absl::Status ForEachSample(absl::FunctionRef<void(const Sample&)> visit) const {
    for (uint32_t process = 0; process < profile_.processes.size(); ++process) {
      RETURN_IF_ERROR(StreamSamples(profile_, process, visit));
    }
    return absl::OkStatus();
  }

  void NoteThinning(const Thinning& thinning, const ThinnedCounts& counts, uint64_t all_calls) {
    if (counts.calls > 0) {
      notes_.push_back(absl::StrCat(FormatCount(counts.calls), " of ",
                                    FormatCount(all_calls, "call"), ", those under ",
                                    FormatDuration(thinning.min_call_ns), ", are drawn as blocks"));
    }
    waits_thinned_ = counts.waits > 0;
    if (waits_thinned_) {
      notes_.push_back(absl::StrCat(FormatCount(counts.waits, "wait"), " under ",
                                    FormatDuration(thinning.min_wait_ns), " are not shaded"));
    }
    if (counts.value_bytes >= kMaxValueBytes)
      notes_.emplace_back("the later calls lack their arguments and results");
    if (thinning.marker_stride > 1) {
      notes_.push_back(absl::StrCat("one marker in ", thinning.marker_stride, " is drawn"));
    }
  }

  const Subject& subject_;
  Profile& profile_;
  ThinnedSums sums_;
  std::vector<Track> tracks_;
  std::vector<std::string> notes_;
  uint64_t sample_stride_ = 1;
  bool waits_thinned_ = false;
};

}  // namespace

absl::StatusOr<std::string> TimelineSection(const Subject& subject, Paths& paths) {
  Profile& profile = subject.profile;
  const bool sampled = profile.mode == format::Mode::kSample;
  if (!sampled && !profile.has.timeline) return std::string();
  Timeline timeline(subject);
  RETURN_IF_ERROR(sampled ? timeline.AddSamples(paths) : timeline.AddCalls(paths));
  ASSIGN_OR_RETURN(const std::vector<Counter> counters, ReadCounters(profile));
  return SectionElement("timeline", [&](JsonWriter& json) { timeline.Write(counters, json); });
}

}  // namespace callspan::page
