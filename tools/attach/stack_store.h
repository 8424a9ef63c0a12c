// SPDX-License-Identifier: Apache-2.0
// Turns snapshots of threads into the stacks of a SampleFile.
#ifndef CALLSPAN_TOOLS_ATTACH_STACK_STORE_H_
#define CALLSPAN_TOOLS_ATTACH_STACK_STORE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "tools/attach/sample_file.h"
#include "tools/live/live_process.h"

namespace callspan::attach {

class StackStore {
 public:
  StackStore(uint32_t pid, std::unique_ptr<LiveProcess> process, SampleFile& file)
      : pid_(pid), process_(std::move(process)), file_(file) {}

  // The process has mapped new code, so its modules are listed again before the next stack.
  void NoteNewCode() { is_stale_ = true; }

  // These give the id of the innermost SampleFrame.
  uint32_t AddRunning(uint32_t thread_frame, uint32_t tid, const ThreadSnapshot& snapshot);
  // Nothing if the thread is not blocked.
  std::optional<uint32_t> AddBlocked(uint32_t thread_frame, uint32_t tid);

 private:
  LiveProcess& Current();
  uint32_t Add(uint32_t thread_frame, const AddressStack& stack);

  const uint32_t pid_;
  std::unique_ptr<LiveProcess> process_;
  SampleFile& file_;
  bool is_stale_ = false;
  absl::flat_hash_map<uint64_t, SampleFile::Place> places_;  // By address in the process.
};

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_STACK_STORE_H_
