// SPDX-License-Identifier: Apache-2.0
#include "tests/support/random_run.h"

#include <random>

#include "tests/support/recording_builder.h"

namespace callspan::test {

Model RandomRun(uint32_t seed, int steps) {
  std::mt19937 random(seed);
  RecordingBuilder recording(format::Mode::kTrace);
  ThreadBuilder& thread = recording.AddThread();
  Model model;
  Path path;
  std::vector<uint64_t> starts;
  const auto close_until = [&](size_t depth) {
    for (; path.size() > depth; path.pop_back(), starts.pop_back())
      model.calls.push_back({path, starts.back(), model.end_ns});
  };
  for (int step = 0; step < steps; ++step) {
    const uint32_t action = random() % 20;
    // Around the longest delta of a short event, and far beyond.
    const uint64_t times[] = {0, random() % 100, format::kMaxDelta - 1 + random() % 4,
                              uint64_t{random()} << 8};
    const uint64_t ns = times[random() % 40 == 0 ? 3 : random() % 3];
    if (path.empty() || action < 7) {
      path += static_cast<char>('a' + random() % 4);
      starts.push_back(model.end_ns);
      thread.Enter(path.substr(path.size() - 1));
      ++model.costs[path][0];
    } else if (action < 12) {
      thread.Exit();
      close_until(path.size() - 1);
    } else if (action < 17) {
      const bool waits = action == 16 && ns != 0;
      waits ? thread.Wait(ns) : thread.Work(ns);
      model.costs[path][1] += ns;
      model.costs[path][2] += waits ? ns : 0;
      model.end_ns += ns;
    } else if (action == 17) {
      close_until(random() % path.size());
      thread.Unwind(path.size(), format::UnwindReason::kThrown);
    } else {
      action == 18 ? thread.Seal() : thread.Marker(std::string(random() % 6, 'm'));
    }
  }
  thread.Unwind(0, format::UnwindReason::kAbandoned);
  close_until(0);
  model.bytes = recording.Bytes();
  return model;
}

PathCosts CostsOf(const Profile& profile, const std::vector<Node>& nodes) {
  PathCosts costs;
  std::vector<Path> paths;
  for (const Node& node : nodes) {
    paths.push_back((node.parent == kNoNode ? "" : paths[node.parent]) +
                    profile.functions[node.function].name);
    costs[paths.back()] = {node.costs.calls, node.costs.self.wall_ns, node.costs.self.wait_ns()};
  }
  return costs;
}

void AddTo(CallsSelfWait& sum, const CallsSelfWait& costs) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += costs[i];
}

}  // namespace callspan::test
