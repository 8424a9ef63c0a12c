// SPDX-License-Identifier: Apache-2.0
#include "tools/export/timeline.h"

#include <algorithm>
#include <vector>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"
#include "tools/export/timeline_pass.h"
#include "tools/profile/duration_census.h"

namespace callspan::exports {
namespace {

// Measuring and writing take about equally long when most calls are left out.
constexpr double kMeasuringShare = 0.5;

// Measures what a writer would write, by the length of the calls.
class SizeMeter final : public TimelineWriter {
 public:
  SizeMeter(Profile& profile, MakeWriter* make_writer)
      : profile_(profile), writer_(make_writer(profile, counter_)) {}

  void BeginProcess(const Track& process) override { writer_->BeginProcess(process); }
  void AddCounter(const CounterSeries& series) override { writer_->AddCounter(series); }
  void BeginThread(const Track& thread) override {
    writer_->BeginThread(thread);
    // A thread's start and end are written with it. They are zero in this pass, so leave them room.
    thread_bytes_ += 2 * kMaxDigits;
  }
  void EndThread() override { writer_->EndThread(); }
  void Finish() override { writer_->Finish(); }
  size_t MaxBytes(const Span& span, bool starts_with_callee) const override {
    return writer_->MaxBytes(span, starts_with_callee);
  }
  size_t MaxBytes(const Marker& marker) const override { return writer_->MaxBytes(marker); }

  void OnMarker(const Marker& marker) override { marker_bytes_ += MaxBytes(marker); }

  void OnOpen(const Span& span) override {
    if (!open_.empty()) open_.back().starts_with_callee |= open_.back().start_ns == span.start_ns;
    open_.emplace_back().start_ns = span.start_ns;
  }

  void OnClose(const Span& span) override {
    // A call is kept or not by its whole length, of which a time range shows only part.
    const bool clipped = (span.flags & (kSpanStartClipped | kSpanEndClipped)) != 0;
    calls_.Add(clipped ? ~uint64_t{0} : span.wall_ns(),
               MaxBytes(span, open_.back().starts_with_callee));
    open_.pop_back();
  }

  absl::StatusOr<Thinning> Fit(const Options& options) const {
    const uint64_t fixed_bytes = counter_.size() + thread_bytes_;
    if (fixed_bytes > options.max_bytes) {
      return Error("names, threads and counters alone take ", FormatBytes(fixed_bytes),
                   ": raise --max-size, or select fewer with --pid or --thread");
    }
    uint64_t room = options.max_bytes - fixed_bytes;
    // Markers get what the calls leave, and at least half.
    Thinning thinning = {options.min_ns, room - std::min(calls_.weight(), room / 2)};
    room -= std::min(marker_bytes_, thinning.marker_bytes);

    const DurationCensus::Cut cut = calls_.Fit(room);
    if (cut.left_out == 0) return thinning;
    thinning.min_ns = cut.min_ns;
    WarnOfShortCalls(options, cut.min_ns, cut.left_out, calls_.count());
    return thinning;
  }

 private:
  struct OpenCall {
    uint64_t start_ns;
    bool starts_with_callee;
  };

  void WarnOfShortCalls(const Options& options, uint64_t min_ns, uint64_t left_out,
                        uint64_t all) const {
    profile_.warnings.Add(
        WarningCode::kCallsLeftOut,
        absl::StrCat("to stay within ", FormatBytes(options.max_bytes), ", ", FormatCount(left_out),
                     " of ", FormatCount(all, profile_.has.timeline ? "call" : "frame"),
                     " were left out",
                     left_out == all ? "" : ", all those shorter than " + FormatDuration(min_ns),
                     ": choose a part with --from and --to, or keep all with --max-size=none"));
  }

  Profile& profile_;
  ByteSink counter_{nullptr};
  const std::unique_ptr<TimelineWriter> writer_;
  DurationCensus calls_;  // Weighed in bytes.
  std::vector<OpenCall> open_;
  uint64_t marker_bytes_ = 0;
  uint64_t thread_bytes_ = 0;
};

absl::StatusOr<Thinning> FitToSize(Profile& profile, const Options& options,
                                   MakeWriter* make_writer, uint32_t max_depth) {
  SizeMeter meter(profile, make_writer);
  const auto progress = [&](double done) {
    options.progress(done * kMeasuringShare);
    return true;
  };
  RETURN_IF_ERROR(
      RunPass(profile, {.min_ns = options.min_ns, .max_depth = max_depth}, progress, meter)
          .status());
  return meter.Fit(options);
}

}  // namespace

absl::Status WriteTimeline(Profile& profile, const Options& options, MakeWriter* make_writer,
                           OutputFile& out, uint32_t max_depth) {
  if (!HasTimeline(profile)) {
    return Error(RequireTimeline(profile, "this export").message(),
                 ", or export the totals with --format=speedscope or pprof");
  }
  Thinning thinning = {options.min_ns};
  double done_before = 0;
  if (options.max_bytes != kNoSizeLimit) {
    ASSIGN_OR_RETURN(thinning, FitToSize(profile, options, make_writer, max_depth));
    done_before = kMeasuringShare;
  }
  thinning.max_depth = max_depth;
  ByteSink sink(out.stream());
  const auto progress = [&](double done) {
    options.progress(done_before + done * (1 - done_before));
    return !sink.failed();
  };
  ASSIGN_OR_RETURN(const LeftOut left_out,
                   RunPass(profile, thinning, progress, *make_writer(profile, sink)));
  if (left_out.deep_calls != 0) {
    profile.warnings.Add(
        WarningCode::kDeepCallsLeftOut,
        absl::StrCat(
            "Perfetto cannot show a depth of over ", max_depth, ", so the export lacks ",
            FormatCount(left_out.deep_calls, profile.has.timeline ? "deeper call" : "deeper frame"),
            ", whose time shows as their caller's: --format=speedscope keeps them"));
  }
  if (left_out.markers != 0) {
    profile.warnings.Add(WarningCode::kMarkersLeftOut,
                         absl::StrCat("to stay within ", FormatBytes(options.max_bytes),
                                      ", the last ", FormatCount(left_out.markers, "marker"),
                                      " had to go: keep all with --max-size=none"));
  }
  return absl::OkStatus();
}

}  // namespace callspan::exports
