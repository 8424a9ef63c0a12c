// SPDX-License-Identifier: Apache-2.0
// The files behind a Profile, for what is streamed rather than loaded.
#ifndef CALLSPAN_TOOLS_STREAM_RECORDING_FILES_H_
#define CALLSPAN_TOOLS_STREAM_RECORDING_FILES_H_

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/format/records.h"
#include "tools/profile/profile.h"
#include "tools/recording/clock.h"
#include "tools/recording/file_index.h"
#include "tools/recording/process_reader.h"
#include "tools/stream/id_map.h"
#include "tools/stream/recorded_values.h"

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

// The time from a thread's last event until now, or until its process died. It is in neither the
// recorded tree nor the timeline, and belongs to the calls that are open.
struct Silence {
  uint64_t ticks = 0;
  uint64_t end_ticks = 0;
  uint64_t tree_ticks = 0;  // What the tree held when this was worked out.
  uint64_t wait_ns = 0;
  uint64_t preempted_ns = 0;
  uint64_t unread_ns = 0;    // The part of wait_ns for which the kernel's CPU clock was not read.
  uint8_t lower_bounds = 0;  // LowerBounds.
};

struct ProcessLocks;

struct ProcessFile {
  ProcessIndex index;
  Clock clock;
  IdMap<FunctionId> functions = {};  // Kept only if there is a timeline.
  SampledPaths sampled_paths = {};
  std::map<uint32_t, format::QuietTimeRecord> quiet_times = {};    // By tree.
  std::map<uint32_t, Silence> silences = {};                       // By tree.
  std::map<uint32_t, format::ThreadLookRecord> thread_looks = {};  // By tid.
  std::map<FunctionId, Signature> signatures = {};  // Of the functions that have values.
  std::shared_ptr<const ProcessLocks> locks = {};   // Null if it recorded none.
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
