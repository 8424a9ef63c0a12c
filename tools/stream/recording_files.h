// SPDX-License-Identifier: Apache-2.0
// The files behind a Profile, for what is streamed rather than loaded.
#ifndef CALLSPAN_TOOLS_STREAM_RECORDING_FILES_H_
#define CALLSPAN_TOOLS_STREAM_RECORDING_FILES_H_

#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/format/records.h"
#include "tools/profile/profile.h"
#include "tools/recording/clock.h"
#include "tools/recording/file_index.h"
#include "tools/recording/process_reader.h"
#include "tools/stream/id_map.h"

namespace callspan {

// The sampled stacks of a process, as paths of functions.
struct SampledPaths {
  struct Step {
    uint32_t parent;
    FunctionId function;
    uint32_t tree;  // Thread::tree.
  };

  std::vector<Step> steps;  // The first stands for an empty stack.
  std::vector<uint32_t> step_of_frame;
};

struct ProcessFile {
  ProcessIndex index;
  Clock clock;
  IdMap<FunctionId> functions = {};  // Kept only if there is a timeline.
  SampledPaths sampled_paths = {};
  std::map<uint32_t, format::QuietTimeRecord> quiet_times = {};  // By tree.
};

struct RecordingFiles {
  std::vector<ProcessFile> processes;  // As Profile::processes.
};

// `process` is an index into Profile::processes. Damage goes to the profile's warnings.
absl::StatusOr<ProcessReader> OpenProcess(Profile& profile, uint32_t process);

// Totals so far, of a thread or, with tid zero, of the whole process.
struct ResourceSample {
  uint64_t time_ns;
  uint32_t tid;
  format::ResourceUse resources;
};

// The samples in the profile's range, in order of time.
absl::StatusOr<std::vector<ResourceSample>> ReadResourceSamples(Profile& profile, uint32_t process);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_RECORDING_FILES_H_
