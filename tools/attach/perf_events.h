// SPDX-License-Identifier: Apache-2.0
// Has the kernel copy the registers and the top of the stack of each running thread of a process,
// at intervals of its CPU time. No thread is stopped or signalled, and the events end with this
// process.
#ifndef CALLSPAN_TOOLS_ATTACH_PERF_EVENTS_H_
#define CALLSPAN_TOOLS_ATTACH_PERF_EVENTS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "tools/live/thread_snapshot.h"

namespace callspan::attach {

struct PerfSample {
  uint32_t tid = 0;
  uint64_t time_ns = 0;  // On CLOCK_MONOTONIC.
  ThreadSnapshot snapshot = {};
};

class PerfEvents {
 public:
  // Includes the threads that start later. Sampling is off until Enable.
  static absl::StatusOr<std::unique_ptr<PerfEvents>> Open(uint32_t pid, uint64_t interval_ns);

  PerfEvents(const PerfEvents&) = delete;
  PerfEvents& operator=(const PerfEvents&) = delete;
  ~PerfEvents();

  void Enable(bool enabled);

  // Without the right to, time in system calls has no samples.
  bool sees_kernel_time() const { return sees_kernel_time_; }
  uint64_t lost_samples() const { return lost_samples_; }

  // Hands over what has come since the last call, in no order across processors. `on_new_code` is
  // called when the process has mapped a file as code.
  void Drain(absl::FunctionRef<void(const PerfSample&)> on_sample,
             absl::FunctionRef<void()> on_new_code);

 private:
  // Each thread has an event for each processor, and the events of a processor share a ring.
  struct Processor {
    std::vector<int> events = {};
    void* ring = nullptr;
  };

  explicit PerfEvents(uint32_t pid) : pid_(pid) {}

  // These return an errno, or zero.
  int OpenEvents(uint64_t interval_ns);
  int MapRings(size_t bytes);
  void UnmapRings();

  bool ParseSample();

  const uint32_t pid_;
  bool sees_kernel_time_ = true;
  std::vector<Processor> processors_;
  size_t ring_bytes_ = 0;  // Without the page of the ring's header.
  uint64_t lost_samples_ = 0;
  std::string record_;
  PerfSample sample_;
};

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_PERF_EVENTS_H_
