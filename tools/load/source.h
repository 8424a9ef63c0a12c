// SPDX-License-Identifier: Apache-2.0
// The files behind a Profile, for what is streamed rather than loaded.
#ifndef CALLSPAN_TOOLS_LOAD_SOURCE_H_
#define CALLSPAN_TOOLS_LOAD_SOURCE_H_

#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/format/records.h"
#include "tools/load/path_filter.h"
#include "tools/profile/profile.h"
#include "tools/recording/clock.h"
#include "tools/recording/file_index.h"
#include "tools/recording/process_reader.h"

namespace callspan {

// From the function ids of one process to an index. Absent ids give kNoFunction.
class IdMap {
 public:
  void Set(uint32_t id, uint32_t value);

  uint32_t Get(uint64_t id) const { return id < dense_.size() ? dense_[id] : GetSparse(id); }

 private:
  uint32_t GetSparse(uint64_t id) const;

  size_t count_ = 0;
  std::vector<uint32_t> dense_;
  std::map<uint64_t, uint32_t> sparse_;
};

// The sampled stacks of a process, as paths of functions.
struct SampledPaths {
  struct Step {
    uint32_t parent;
    FunctionId function;
    uint32_t thread;  // An index into Profile::threads.
  };

  std::vector<Step> steps;  // The first stands for an empty stack.
  std::vector<uint32_t> step_of_frame;
};

struct ProcessSource {
  ProcessIndex index;
  Clock clock;
  IdMap functions = {};  // Kept only if there is a timeline.
  SampledPaths sampled_paths = {};
  std::map<uint32_t, format::QuietTimeRecord> quiet_times = {};  // By tree.
};

struct Source {
  std::vector<ProcessSource> processes;  // As Profile::processes.
  PathFilter filter;
  // With Split::kByThread, each thread's part of Profile::statements.
  std::vector<std::vector<Statement>> thread_statements;
};

// `process` is an index into Profile::processes. Damage goes to the profile's warnings.
absl::StatusOr<ProcessReader> OpenProcess(const Profile& profile, uint32_t process);

// Totals so far, of a thread or, with tid zero, of the whole process.
struct ResourceSample {
  uint64_t time_ns;
  uint32_t tid;
  format::ResourceUse resources;
};

// Those in the profile's range, in order of time.
absl::StatusOr<std::vector<ResourceSample>> ReadResourceSamples(const Profile& profile,
                                                                uint32_t process);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_SOURCE_H_
