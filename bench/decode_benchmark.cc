// SPDX-License-Identifier: Apache-2.0
// Events decoded a second on one core, with the reading of the file. A call is two events.
// usage: decode_benchmark [GOOGLE_BENCHMARK_OPTIONS] TRACE.cspan
#include <benchmark/benchmark.h>

#include <cstdio>
#include <string>

#include "tools/load/load.h"
#include "tools/recording/timeline.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/spans.h"

namespace callspan {
namespace {

// Each keeps a sum of what it is given, so that none of the work can be optimised away.
struct EventCounter {
  void Enter(uint32_t delta, uint32_t function) { Count(delta + function); }
  void Exit(uint32_t delta) { Count(delta); }
  void Other(const format::LongEvent& event) { sum += event.first; }
  void Count(uint64_t value) {
    ++events;
    sum += value;
  }

  int64_t events = 0;
  uint64_t sum = 0;
};

struct SpanCounter : SpanVisitor {
  void OnClose(const Span& span) override {
    events += 2;
    sum += span.self_wall_ns;
  }

  int64_t events = 0;
  uint64_t sum = 0;
};

// To deltas and function ids.
void Events(benchmark::State& state, Profile* profile) {
  EventCounter counter;
  while (state.KeepRunning()) {
    for (const Thread& thread : profile->threads) {
      const ProcessReader reader = OpenProcess(*profile, thread.process).value();
      for (TimelineCursor chunks(reader, thread.tree); chunks.Next();)
        DecodeEvents(chunks.units(), counter);
    }
  }
  benchmark::DoNotOptimize(counter.sum);
  state.SetItemsProcessed(counter.events);
}

// To matched calls with their times in nanoseconds, as exports get them.
void Spans(benchmark::State& state, Profile* profile) {
  SpanCounter counter;
  while (state.KeepRunning()) {
    for (uint32_t thread = 0; thread < profile->threads.size(); ++thread) {
      if (!StreamSpans(*profile, thread, counter).ok()) state.SkipWithError("unreadable");
    }
  }
  benchmark::DoNotOptimize(counter.sum);
  state.SetItemsProcessed(counter.events);
}

int Run(const std::string& path) {
  absl::StatusOr<Profile> profile = LoadProfile({.inputs = {path}});
  const absl::Status status =
      profile.ok() ? RequireTimeline(*profile, "this benchmark") : profile.status();
  if (!status.ok()) {
    std::fprintf(stderr, "%s\n", std::string(status.message()).c_str());
    return 2;
  }
  benchmark::RegisterBenchmark("events", Events, &*profile)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("spans", Spans, &*profile)->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace
}  // namespace callspan

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc == 2) return callspan::Run(argv[1]);
  std::fputs("usage: decode_benchmark [OPTIONS] TRACE.cspan\n", stderr);
  return 2;
}
