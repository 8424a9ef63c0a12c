// SPDX-License-Identifier: Apache-2.0
// A process that is killed, or calls _exit or exec, cannot charge the time since each thread's last
// event, which for a hang is all that matters. So `callspan run` watches its processes from
// outside.
#ifndef CALLSPAN_TOOLS_RUN_DEATH_WATCH_H_
#define CALLSPAN_TOOLS_RUN_DEATH_WATCH_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "absl/status/status.h"
#include "runtime/format/process.h"
#include "tools/recording/records.h"

namespace callspan {

// Notes when each process that records into a folder ends, and what its threads were last doing.
class DeathWatch {
 public:
  explicit DeathWatch(std::string folder);
  ~DeathWatch();

  // Starts a thread, so it must come after the last fork, with all signals blocked.
  void Start();

  // Looks at once at a child that may be about to die, or to be reaped.
  void LookAtChild(uint32_t pid);

  // Stops watching, and adds what was seen to the files of the processes that have ended.
  absl::Status Finish();

 private:
  struct Watched {
    std::optional<format::Process> header;  // Once the file has one.
    uint64_t start_ns = 0;                  // On this process's monotonic clock, as is the next.
    uint64_t closed_ns = 0;                 // When a writer last gave up the file.
    std::optional<uint32_t> pid;            // If it was seen alive.
    int pidfd = -1;
    bool over = false;
    Look look;
  };

  void Watch();
  void Stop();
  void ReadFileEvents();
  void FindNewFiles();
  void Begin(const std::string& path, Watched& process);
  void Update(const std::string& path, Watched& process);
  void End(Watched& process, uint64_t death_ns);

  const std::string folder_;
  int file_events_;  // An inotify descriptor.
  int stop_;         // An eventfd.
  size_t pidfd_count_ = 0;
  std::mutex mutex_;
  std::map<std::string, Watched> processes_;  // By path.
  std::thread thread_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_DEATH_WATCH_H_
