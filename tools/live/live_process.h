// SPDX-License-Identifier: Apache-2.0
// Unwinds the threads of a running process, with libdw. Only local files are read.
#ifndef CALLSPAN_TOOLS_LIVE_LIVE_PROCESS_H_
#define CALLSPAN_TOOLS_LIVE_LIVE_PROCESS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/live/thread_snapshot.h"
#include "tools/recording/records.h"

struct Dwfl;

namespace callspan {

struct MachineFrame {
  RecordedModule module = {};  // With a path that opens here; empty for code in no module.
  uint64_t address = 0;        // In the running instruction, as the module's symbol table has it.
  uint64_t stack_pointer = 0;
};

struct MachineStack {
  std::vector<MachineFrame> frames = {};  // Innermost first.
  std::string problem = {};               // Why outer frames are missing, if they are.
};

// The same before its code is looked up, which takes longer than the unwinding.
struct AddressStack {
  struct Frame {
    uint64_t address;  // In the process, and in the running instruction.
    uint64_t stack_pointer;
  };

  std::vector<Frame> frames = {};
  bool is_whole = false;
};

// Once the first thread of a process has ended, only the others lead to its memory.
uint32_t ThreadWithMemory(uint32_t pid);

class LiveProcess {
 public:
  // Fails, with the reason, if the process may not be inspected.
  static absl::StatusOr<std::unique_ptr<LiveProcess>> Open(uint32_t pid);

  LiveProcess(const LiveProcess&) = delete;
  LiveProcess& operator=(const LiveProcess&) = delete;
  ~LiveProcess();

  // Stops the thread, briefly, only if it is running or its stack needs more registers.
  MachineStack StackOf(uint32_t tid);

  // These two stop no thread, and follow at most 1024 frames. The second gives nothing if the
  // thread is running.
  AddressStack AddressesOf(uint32_t tid, const ThreadSnapshot& snapshot);
  std::optional<AddressStack> AddressesOfBlocked(uint32_t tid);

  MachineFrame Describe(const AddressStack::Frame& frame);

 private:
  struct Callbacks;

  LiveProcess(uint32_t pid, int memory) : pid_(pid), memory_(memory) {}

  AddressStack Follow(uint32_t tid, const ThreadSnapshot& snapshot, size_t most_frames);
  MachineStack Unwind(uint32_t tid, const ThreadSnapshot& snapshot);

  const uint32_t pid_;
  const int memory_;
  Dwfl* session_ = nullptr;
  const ThreadSnapshot* snapshot_ = nullptr;  // Of the thread that is being unwound.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LIVE_LIVE_PROCESS_H_
