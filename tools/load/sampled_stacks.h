// SPDX-License-Identifier: Apache-2.0
// Turns sampled stacks into a thread's tree: a node for each function, inlined or not, and under it
// a statement node for the line that was running, if that is known. The stacks of allocations take
// the same way.
#ifndef CALLSPAN_TOOLS_LOAD_SAMPLED_STACKS_H_
#define CALLSPAN_TOOLS_LOAD_SAMPLED_STACKS_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "runtime/format/allocations.h"
#include "tools/load/code_names.h"
#include "tools/load/load_options.h"
#include "tools/load/thread_tree.h"
#include "tools/profile/path_filter.h"
#include "tools/stream/sampled_frames.h"

namespace callspan {

class SampledStacks {
 public:
  // Adds to the profile's statements and sources.
  SampledStacks(const LoadOptions& options, FunctionTable& functions, Profile& profile)
      : options_(options), functions_(functions), profile_(profile) {}

  // The sampler knows no names, so the selectors that it was given take effect here.
  void BeginProcess(const Records& records);
  // After that, in sample mode.
  void BeginSamples(size_t frame_count, SampledPaths& paths);

  ThreadTree Read(const SampledFrames& frames, CodeNames& names, uint32_t tree);
  void AddAllocations(std::span<const format::AllocationFrame> frames, CodeNames& names,
                      ThreadTree& tree);

  void WarnOfUnmatched();

 private:
  struct Step {
    FunctionId function;
    StatementId statement;  // kNoStatement if there is no source.
  };

  // Where a sampled frame went.
  struct Place {
    uint32_t node = 0;
    PathState state;
  };

  template <typename Frame>
  const std::vector<Step>& StepsOf(const Frame& frame, CodeNames& names);
  // Adds the step's nodes and moves there, unless the selectors leave it out.
  bool Take(const Step& step, Place& place, ThreadTree& tree) const;
  void NameFrames(std::vector<std::string> selectors);
  bool ShowsInlined(const Function& function);
  StatementId StatementOf(FunctionId function, const SourcePlace& place);

  const LoadOptions& options_;
  FunctionTable& functions_;
  Profile& profile_;
  std::map<std::tuple<FunctionId, std::string, uint32_t>, StatementId> statements_;
  std::map<std::vector<std::string>, PathFilter> filters_;  // By their settings.
  std::map<std::string, FunctionSelector> selectors_;       // By their text.

  // Of the process that is being read.
  PathFilter* filter_ = nullptr;
  std::vector<FunctionSelector*> named_frames_;
  SampledPaths* paths_ = nullptr;
  std::vector<Place> places_;
  absl::flat_hash_map<std::tuple<format::SampleFrameKind, uint32_t, uint64_t>, std::vector<Step>>
      steps_;
};

// Leaves in a sampled tree only the samples of `frames`, which were read for a range of time.
void NarrowSampledTree(const SampledFrames& frames, ThreadTree& tree);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_SAMPLED_STACKS_H_
