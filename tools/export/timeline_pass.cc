// SPDX-License-Identifier: Apache-2.0
#include "tools/export/timeline_pass.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/export/sample_spans.h"

namespace callspan::exports {
namespace {

// Linux gives out no id this large.
constexpr uint32_t kFirstSpareId = 10'000'000;

class Pass final : public SpanVisitor {
 public:
  Pass(Profile& profile, const Thinning& thinning, PassProgress progress, TimelineWriter& writer)
      : profile_(profile), thinning_(thinning), progress_(progress), writer_(writer) {}

  absl::StatusOr<LeftOut> Run() {
    const auto count = static_cast<uint32_t>(profile_.threads.size());
    work_ = count + TimelineBytes(profile_);
    SampleSpans samples(profile_);
    for (uint32_t thread = 0; thread < count && OnProgress(1); ++thread) {
      const bool first = thread_ == nullptr || thread_->process != profile_.threads[thread].process;
      thread_ = &profile_.threads[thread];
      if (first) RETURN_IF_ERROR(BeginProcess());
      RETURN_IF_ERROR(profile_.has.timeline ? StreamSpans(profile_, thread, *this, thinning_.min_ns)
                                            : samples.Stream(thread, *this, thinning_.min_ns));
      EndThread();
    }
    writer_.Finish();
    return left_out_;
  }

  void OnOpen(const Span& span) override {
    if (++open_calls_ > thinning_.max_depth) {
      ++left_out_.deep_calls;
      return;
    }
    if (span.depth == 0) SwitchTo(span.tid);
    writer_.OnOpen(span);
  }

  void OnClose(const Span& span) override {
    if (open_calls_-- <= thinning_.max_depth) writer_.OnClose(span);
  }

  void OnMarker(const Marker& marker) override {
    marker_bytes_ += writer_.MaxBytes(marker);
    if (marker_bytes_ > thinning_.marker_bytes) {
      ++left_out_.markers;
      return;
    }
    SwitchTo(marker.tid);
    writer_.OnMarker(marker);
  }

  bool OnProgress(uint64_t bytes) override {
    done_ += bytes;
    return progress_(Fraction(done_, work_));
  }

 private:
  Track TrackOf(uint32_t id, const std::string& name) {
    if (owners_.try_emplace(id, thread_->process).first->second == thread_->process) {
      return {id, ValidUtf8(name)};
    }
    const auto spare =
        spare_ids_.try_emplace({thread_->process, id}, kFirstSpareId + spare_ids_.size());
    return {spare.first->second, absl::StrCat(ValidUtf8(name), " (", id, ")")};
  }

  absl::Status BeginProcess() {
    const Process& process = profile_.processes[thread_->process];
    std::string name = process.name.empty() ? "process" : process.name;
    if (process.header.rank >= 0) absl::StrAppend(&name, " rank ", process.header.rank);
    if (several_hosts_) absl::StrAppend(&name, " on ", process.host);
    writer_.BeginProcess(TrackOf(process.header.pid, name));
    ASSIGN_OR_RETURN(const auto counters, ReadCounterSeries(profile_, thread_->process));
    for (const CounterSeries& series : counters) {
      if (std::ranges::any_of(series.steps, [](const auto& step) { return step.value != 0; })) {
        writer_.AddCounter(series);
      }
    }
    return absl::OkStatus();
  }

  // Threads that were pooled share a timeline.
  void SwitchTo(uint32_t tid) {
    if (tid_ == tid) return;
    EndThread();
    tid_ = tid;
    writer_.BeginThread(TrackOf(tid, thread_->name));
  }

  void EndThread() {
    if (std::exchange(tid_, std::nullopt)) writer_.EndThread();
  }

  Profile& profile_;
  const Thinning thinning_;
  const PassProgress progress_;
  TimelineWriter& writer_;
  const bool several_hosts_ = std::ranges::any_of(profile_.processes, [&](const Process& process) {
    return process.host != profile_.processes[0].host;
  });

  const Thread* thread_ = nullptr;
  std::optional<uint32_t> tid_;
  absl::flat_hash_map<uint32_t, uint32_t> owners_;  // The first process with each id.
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t> spare_ids_;
  uint64_t work_ = 0;
  uint64_t done_ = 0;
  uint64_t marker_bytes_ = 0;
  uint32_t open_calls_ = 0;
  LeftOut left_out_;
};

}  // namespace

absl::StatusOr<LeftOut> RunPass(Profile& profile, const Thinning& thinning, PassProgress progress,
                                TimelineWriter& writer) {
  return Pass(profile, thinning, progress, writer).Run();
}

}  // namespace callspan::exports
