// SPDX-License-Identifier: Apache-2.0
#include "tools/export/event_tables.h"

#include "tools/base/status_macros.h"
#include "tools/export/totals.h"
#include "tools/stream/recorded_values.h"
#include "tools/stream/samples.h"
#include "tools/stream/spans.h"

namespace callspan::exports {
namespace {

class TimelineRows : public SpanVisitor {
 public:
  TimelineRows(Profile& profile, const Options& options, TableWriter& out)
      : profile_(profile), out_(out), options_(options) {}

  absl::Status Write(uint64_t min_ns) {
    for (uint32_t thread = 0; thread < profile_.threads.size() && !out_.failed(); ++thread) {
      process_ = &profile_.processes[profile_.threads[thread].process];
      RETURN_IF_ERROR(StreamSpans(profile_, thread, *this, min_ns));
    }
    return absl::OkStatus();
  }

  bool OnProgress(uint64_t bytes) override {
    NoteProgress(options_, bytes_done_ += bytes, bytes_);
    return !out_.failed();
  }

 protected:
  void PutThread(uint32_t tid) {
    out_.Number(process_->number).Number(process_->header.pid).Number(tid);
  }

  Profile& profile_;
  TableWriter& out_;

 private:
  const Options& options_;
  const Process* process_ = nullptr;
  const uint64_t bytes_ = TimelineBytes(profile_);
  uint64_t bytes_done_ = 0;
};

class CallRows final : public TimelineRows {
 public:
  using TimelineRows::TimelineRows;

  void OnOpen(const Span& span) override { open_ids_.push_back(span.id.ToString()); }

  void OnClose(const Span& span) override {
    out_.Text(open_ids_.back());
    open_ids_.pop_back();
    open_ids_.empty() ? out_.Null() : out_.Text(open_ids_.back());
    out_.Number(span.function).Text(profile_.functions[span.function].name);
    PutThread(span.tid);
    out_.Number(span.depth).Number(span.start_ns).Number(span.wall_ns()).Number(span.self_wall_ns);
    out_.NumberIf(profile_.has.cpu, span.cpu_ns());
    out_.NumberIf(profile_.has.cpu,
                  span.self_wall_ns - std::min(span.self_wall_ns, span.self_wait_ns));
    for (const SpanFlags flag : {kSpanResumed, kSpanUnclosed, kSpanThrown}) {
      out_.Number((span.flags & flag) != 0 ? 1 : 0);
    }
    out_.TextIfAny(span.label).TextIfAny(ValuesOf(span.values).Text());
    for (const SpanFlags flag : {kSpanWallAtLeast, kSpanCpuAtLeast}) {
      out_.Number((span.flags & flag) != 0 ? 1 : 0);
    }
    out_.EndRow();
  }

 private:
  std::vector<std::string> open_ids_;
};

class MarkerRows final : public TimelineRows {
 public:
  using TimelineRows::TimelineRows;

  void OnMarker(const Marker& marker) override {
    PutThread(marker.tid);
    out_.Number(marker.time_ns).Text(marker.text).EndRow();
  }
};

}  // namespace

absl::Status WriteCalls(Profile& profile, const Options& options, TableWriter& out) {
  out.BeginTable("calls", {{"id", true},    {"parent", true},   {"function_id"},
                           {"name", true},  {"process"},        {"pid"},
                           {"thread"},      {"depth"},          {"start_ns"},
                           {"wall_ns"},     {"self_wall_ns"},   {"cpu_ns"},
                           {"self_cpu_ns"}, {"resumed"},        {"unclosed"},
                           {"thrown"},      {"label", true},    {"call_values", true},
                           {"lower_bound"}, {"cpu_lower_bound"}});
  return CallRows(profile, options, out).Write(options.min_ns);
}

absl::Status WriteMarkers(Profile& profile, const Options& options, TableWriter& out) {
  out.BeginTable("markers", {{"process"}, {"pid"}, {"thread"}, {"time_ns"}, {"text", true}});
  return MarkerRows(profile, options, out).Write(0);
}

absl::Status WriteSamples(Profile& profile, const Options& options, TableWriter& out) {
  constexpr const char* kStates[format::kSampleStateCount] = {"running", "blocked", "preempted"};
  out.BeginTable("samples", {{"process"},
                             {"pid"},
                             {"thread"},
                             {"start_ns"},
                             {"end_ns"},
                             {"samples"},
                             {"state", true},
                             {"node"},
                             {"function_id"},
                             {"name", true}});
  for (uint32_t index = 0; index < profile.processes.size() && !out.failed(); ++index) {
    const Process& process = profile.processes[index];
    RETURN_IF_ERROR(StreamSamples(profile, index, [&](const Sample& sample) {
      const FunctionId function = profile.nodes[sample.node].function;
      out.Number(process.number).Number(process.header.pid);
      out.Number(profile.threads[sample.thread].tid).Number(sample.start_ns).Number(sample.end_ns);
      out.Number(sample.count).Text(kStates[sample.state]).Number(sample.node).Number(function);
      out.Text(profile.functions[function].name).EndRow();
    }));
    NoteProgress(options, index + 1, profile.processes.size());
  }
  return absl::OkStatus();
}

}  // namespace callspan::exports
