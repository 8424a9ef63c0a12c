// SPDX-License-Identifier: Apache-2.0
#include "tools/stacks/mutex_cycles.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>

#include <fstream>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tools/base/text.h"
#include "tools/live/file_mappings.h"
#include "tools/live/live_process.h"
#include "tools/load/load_locks.h"
#include "tools/recording/proc_files.h"
#include "tools/symbols/code_location.h"

namespace callspan {
namespace {

// The futex of a mutex that is held and has waiters.
constexpr int kContendedMutex = 2;

struct MutexWait {
  uint64_t address;
  uint32_t holder;
  std::string switches;  // Changes if the thread wakes and sleeps again.

  bool operator==(const MutexWait&) const = default;
};

// The futex on which the thread sleeps as pthread_mutex_lock does, with no deadline.
std::optional<uint64_t> AwaitedFutex(uint32_t pid, uint32_t tid) {
  std::istringstream words(ProcText(ProcPath(pid, absl::StrCat("task/", tid, "/syscall"))));
  int64_t call = 0;
  uint64_t address = 0;
  uint64_t operation = 0;
  uint64_t expected = 0;
  uint64_t deadline = 0;
  words >> call >> std::hex >> address >> operation >> expected >> deadline;
  if (!words || call != SYS_futex || static_cast<int>(operation) != FUTEX_WAIT_PRIVATE ||
      static_cast<int>(expected) != kContendedMutex || deadline != 0) {
    return std::nullopt;
  }
  return address;
}

// By the ids that the threads have inside the process.
std::map<uint32_t, MutexWait> ReadMutexWaits(uint32_t pid) {
  std::map<uint32_t, MutexWait> waits;
  for (const uint32_t tid : NumberedEntries(ProcPath(pid, "task"))) {
    const std::string switches = StatusField(tid, "voluntary_ctxt_switches");
    const std::optional<uint64_t> address = AwaitedFutex(pid, tid);
    if (!address) continue;
    std::ifstream memory(ProcPath(tid, "mem"), std::ios::binary);
    pthread_mutex_t mutex = {};
    memory.seekg(static_cast<std::streamoff>(*address));
    if (memory.read(reinterpret_cast<char*>(&mutex), sizeof(mutex)) &&
        mutex.__data.__lock == kContendedMutex && mutex.__data.__nusers != 0) {
      waits[InnerPid(tid)] = {*address, static_cast<uint32_t>(mutex.__data.__owner), switches};
    }
  }
  return waits;
}

// The start of the last mapping of a file at or below `address`. A module's zeroed variables may
// lie past the end of its file, in memory that has no name.
uint64_t FileMappingBelow(uint32_t pid, uint64_t address) {
  uint64_t found = 0;
  for (const FileMapping& mapping : FileMappingsOf(pid)) {
    if (mapping.address <= address) found = mapping.address;
  }
  return found;
}

std::string MutexName(uint32_t pid, LiveProcess* process, uint64_t address, Binaries& binaries) {
  const uint64_t start = FileMappingBelow(pid, address);
  const MachineFrame base = process != nullptr ? process->Describe({start, 0}) : MachineFrame{};
  const uint64_t in_module = base.address + (address - start);
  const absl::StatusOr<CodeLocation> location = binaries.Lookup(base.module, UINT64_MAX, in_module);
  // A name that is made up from the module would be wrong for a lock on the heap.
  if (!location.ok() ||
      absl::StartsWith(location->front().symbol, BaseName(base.module.path) + "+0x"))
    return absl::StrCat("0x", absl::Hex(address));
  return LockNameOf(location->front().symbol);
}

}  // namespace

std::vector<LockCycle> FindMutexCycles(uint32_t pid, Binaries& binaries) {
  // Threads are read one by one, so only waits that span two readings were all open at one time.
  const std::map<uint32_t, MutexWait> earlier = ReadMutexWaits(pid);
  const std::map<uint32_t, MutexWait> later = ReadMutexWaits(pid);
  std::vector<OpenLockWait> waits;
  for (const auto& [tid, wait] : later) {
    if (!earlier.contains(tid) || earlier.at(tid) != wait) continue;
    OpenLockWait& open = waits.emplace_back();
    open.tid = tid;
    open.holders.push_back({wait.holder, false, {}});
  }
  std::vector<LockCycle> cycles = FindDeadlocks(waits);
  if (cycles.empty()) return cycles;
  const std::unique_ptr<LiveProcess> process = LiveProcess::Open(pid).value_or(nullptr);
  for (LockCycle& cycle : cycles) {
    for (OpenLockWait& wait : cycle)
      wait.lock_name = MutexName(pid, process.get(), later.at(wait.tid).address, binaries);
  }
  return cycles;
}

}  // namespace callspan
