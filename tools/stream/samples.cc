// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/samples.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "tools/base/arithmetic.h"
#include "tools/base/status_macros.h"
#include "tools/profile/processes.h"
#include "tools/recording/samples.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/sampled_frames.h"

namespace callspan {
namespace {

// From Thread::tree to the index in Profile::threads, for the threads of a process that are shown.
using ThreadIndices = absl::flat_hash_map<uint32_t, uint32_t>;

// The profile's node for each step, as far as it has one.
std::vector<NodeId> NodesOf(const Profile& profile, const SampledPaths& paths,
                            const ThreadIndices& threads) {
  // Filled as it is needed, since one of many processes has few of the nodes.
  absl::flat_hash_map<std::tuple<uint32_t, NodeId, FunctionId>, NodeId> children;
  const auto child_of = [&](uint32_t group, NodeId parent, FunctionId function) {
    if (children.try_emplace({group, parent, kNoFunction}).second) {
      const size_t end =
          parent == kNoNode ? profile.nodes.size() : size_t{profile.nodes[parent].end};
      for (NodeId id{parent + 1}; id < end; id = profile.nodes[id].end) {
        if (profile.nodes[id].group == group)
          children[{group, parent, profile.nodes[id].function}] = id;
      }
    }
    if (const auto child = children.find({group, parent, function}); child != children.end()) {
      return child->second;
    }
    // Recursion may have been folded.
    while (parent != kNoNode && profile.nodes[parent].function != function) {
      parent = profile.nodes[parent].parent;
    }
    return parent;
  };
  std::vector<NodeId> nodes(paths.steps.size(), kNoNode);
  std::vector<PathState> states(paths.steps.size());
  for (size_t i = 1; i < paths.steps.size(); ++i) {
    const SampledPaths::Step& step = paths.steps[i];
    const auto thread = threads.find(step.tree);
    if (thread == threads.end()) continue;
    states[i] = profile.filter.Enter(states[step.parent], step.function);
    nodes[i] = nodes[step.parent];
    if (states[i].depth > states[step.parent].depth) {
      nodes[i] = child_of(profile.threads[thread->second].group, nodes[i], step.function);
    }
  }
  return nodes;
}

}  // namespace

absl::Status StreamSamples(Profile& profile, uint32_t process,
                           absl::FunctionRef<void(const Sample&)> visit) {
  if (profile.mode != format::Mode::kSample) return absl::OkStatus();
  ASSIGN_OR_RETURN(const ProcessReader reader, OpenProcess(profile, process));
  const ProcessFile& file = profile.files->processes[process];
  const SampledPaths& paths = file.sampled_paths;
  ThreadIndices threads;
  for (const Thread& thread : ThreadsOf(profile, process)) {
    threads[thread.tree] = static_cast<uint32_t>(&thread - profile.threads.data());
  }
  const std::vector<NodeId> nodes = NodesOf(profile, paths, threads);
  const uint64_t interval_ns = reader.header().sample_interval_ns;
  absl::flat_hash_map<uint32_t, uint64_t> thread_times_ns;
  ReadTimedSamples(reader, [&](const format::TimedSample& timed) {
    const uint32_t step =
        timed.frame < paths.step_of_frame.size() ? paths.step_of_frame[timed.frame] : 0;
    const uint64_t time_ns = file.clock.TimeNs(timed.ticks);
    const uint64_t count = SamplesInRange(time_ns, timed.count(), interval_ns, profile.range);
    if (count == 0 || nodes[step] == kNoNode) return;
    const uint32_t thread = threads.at(paths.steps[step].tree);
    uint64_t& reached_ns = thread_times_ns.try_emplace(thread, profile.range.from_ns).first->second;
    const uint64_t end_ns = std::max(reached_ns, std::min(time_ns, profile.range.to_ns));
    const uint64_t start_ns = end_ns - std::min(count * interval_ns, end_ns - reached_ns);
    reached_ns = end_ns;
    visit({thread, nodes[step], static_cast<format::SampleState>(timed.state()), count, start_ns,
           end_ns});
  });
  return absl::OkStatus();
}

double SamplingError(const Profile& profile, uint64_t samples) {
  const SampleRate& rate = profile.sample_rate;
  const double samples_at_once = Fraction(rate.samples, rate.interruptions);
  return std::sqrt(static_cast<double>(samples) * std::max(samples_at_once, 1.0));
}

}  // namespace callspan
