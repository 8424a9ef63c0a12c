// SPDX-License-Identifier: Apache-2.0
#include "tools/run/death_watch.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "tools/base/arithmetic.h"
#include "tools/base/cpu_clock.h"
#include "tools/base/errors.h"
#include "tools/recording/live_recordings.h"
#include "tools/recording/liveness.h"
#include "tools/recording/looks.h"
#include "tools/recording/proc_files.h"
#include "tools/recording/writer.h"

namespace callspan {
namespace {

constexpr uint64_t kNsPerMs = 1'000'000;
constexpr uint64_t kShortestIntervalNs = 20 * kNsPerMs;
constexpr uint64_t kUsualIntervalNs = 100 * kNsPerMs;
// With many threads the looks come less often, so that they take this part of one core at most.
constexpr uint64_t kIntervalPerCpuTime = 100;
// Leaves descriptors for everything else.
constexpr size_t kMostPidfds = 256;
// The same on every processor. The headers of Linux 4.18 lack it.
constexpr int kPidfdOpen = 434;

bool HasEnded(int pidfd) {
  pollfd wanted = {pidfd, POLLIN, 0};
  return poll(&wanted, 1, 0) > 0;
}

// The ages in `look` count from `first_start_ns`, but the program may have reset its recording
// since.
absl::Status AddLook(const std::string& path, uint64_t first_start_ns, Look look) {
  const std::optional<format::FileStart> start = ReadFileStart(path);
  std::error_code error;
  if (!start || (start->process.flags & format::kExited) != 0 ||
      std::filesystem::is_symlink(path, error) ||
      std::filesystem::file_size(path, error) < start->file.length) {
    return absl::OkStatus();
  }
  const uint64_t reset_ns = Excess(start->process.start.monotonic_ns, first_start_ns);
  look.process.age_ns = Excess(look.process.age_ns, reset_ns);
  for (auto& [tid, thread] : look.threads) thread.age_ns = Excess(thread.age_ns, reset_ns);
  std::FILE* file = std::fopen(path.c_str(), "r+e");
  if (file == nullptr) return SystemError("write", path);
  RecordingWriter writer(file, start->file.length, false);
  writer.AddChunk(format::ChunkKind::kRecords, RecordsOf(look));
  writer.Finish();
  const bool failed = std::ferror(file) != 0;
  return std::fclose(file) != 0 || failed ? SystemError("write", path) : absl::OkStatus();
}

}  // namespace

DeathWatch::DeathWatch(std::string folder)
    : folder_(std::move(folder)),
      file_events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      stop_(eventfd(0, EFD_CLOEXEC)) {
  // A mapped file is closed when its process dies or execs, which is all that a brief one shows.
  inotify_add_watch(file_events_, folder_.c_str(), IN_CLOSE_WRITE);
}

DeathWatch::~DeathWatch() {
  Stop();
  for (auto& [path, process] : processes_) End(process, 0);
  close(file_events_);
  close(stop_);
}

void DeathWatch::Start() {
  try {
    if (stop_ >= 0) thread_ = std::thread(&DeathWatch::Watch, this);
  } catch (const std::system_error&) {
    // At the limit of processes, the program must still run.
  }
  // Events that are read late would give the wrong times.
  if (!thread_.joinable()) close(std::exchange(file_events_, -1));
}

void DeathWatch::LookAtChild(uint32_t pid) {
  const std::lock_guard lock(mutex_);
  ReadFileEvents();
  for (auto& [path, process] : processes_) {
    if (!process.header) Begin(path, process);
    if (!process.header || process.pid.value_or(process.header->pid) != pid) continue;
    Update(path, process);
    // A zombie still has the CPU clock of its first thread, unless an exec has put that to other
    // use.
    const uint64_t age_ns = Excess(MonotonicNowNs(), process.start_ns);
    if (process.over && age_ns < process.look.process.age_ns + kShortestIntervalNs)
      LookAtThreads(pid, age_ns, process.look);
  }
}

absl::Status DeathWatch::Finish() {
  Stop();
  ReadFileEvents();
  FindNewFiles();
  absl::Status status;
  for (auto& [path, process] : processes_) {
    Update(path, process);
    if (process.over && process.look.process.age_ns != 0)
      status.Update(AddLook(path, process.header->start.monotonic_ns, process.look));
  }
  return status;
}

void DeathWatch::Stop() {
  if (!thread_.joinable()) return;
  eventfd_write(stop_, 1);
  thread_.join();
}

void DeathWatch::Watch() {
  const uint64_t start_ns = MonotonicNowNs();
  uint64_t due_ns = start_ns + kShortestIntervalNs;
  std::vector<pollfd> wanted = {{stop_, POLLIN, 0}, {file_events_, POLLIN, 0}};
  std::vector<std::string> paths;  // Of the pidfds, which follow those two.
  while (true) {
    poll(wanted.data(), wanted.size(),
         static_cast<int>(Excess(due_ns, MonotonicNowNs()) / kNsPerMs + 1));
    if (wanted[0].revents != 0) return;
    const std::lock_guard lock(mutex_);
    ReadFileEvents();
    for (size_t i = 0; i < paths.size(); ++i) {
      if (wanted[i + 2].revents == 0) continue;
      Update(paths[i], processes_[paths[i]]);
      wanted[i + 2].fd = -1;
    }
    if (MonotonicNowNs() < due_ns) continue;
    const uint64_t cpu_ns = OwnCpuNs();
    FindNewFiles();
    wanted.resize(2);
    paths.clear();
    for (auto& [path, process] : processes_) {
      Update(path, process);
      if (process.pidfd < 0) continue;
      wanted.push_back({process.pidfd, POLLIN, 0});
      paths.push_back(path);
    }
    const uint64_t now_ns = MonotonicNowNs();
    due_ns = now_ns +
             std::max(std::clamp((now_ns - start_ns) / 10, kShortestIntervalNs, kUsualIntervalNs),
                      (OwnCpuNs() - cpu_ns) * kIntervalPerCpuTime);
  }
}

void DeathWatch::ReadFileEvents() {
  alignas(inotify_event) char buffer[4096];
  for (ssize_t size = 0; (size = read(file_events_, buffer, sizeof(buffer))) > 0;) {
    for (const char* next = buffer; next < buffer + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(next);
      next += sizeof(*event) + event->len;
      if (event->len != 0)
        processes_[std::filesystem::path(folder_) / event->name].closed_ns = MonotonicNowNs();
    }
  }
}

void DeathWatch::FindNewFiles() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end;
       entry.increment(error)) {
    processes_.try_emplace(entry->path());
  }
}

void DeathWatch::Begin(const std::string& path, Watched& process) {
  const std::optional<format::FileStart> start = ReadFileStart(path);
  if (!start || start->process.start_realtime_ns == 0) return;
  const format::Process& header = process.header.emplace(start->process);
  // The wall clock is the same in all time namespaces, and has had little time to step.
  process.start_ns =
      MonotonicNowNs() - Excess(absl::GetCurrentTimeNanos(), header.start_realtime_ns);
  const std::string host(header.host, strnlen(header.host, sizeof(header.host)));
  process.pid = VisiblePid(header, path);
  if (!process.pid) {
    ReadFileEvents();
    End(process, IsRunning(header, host, path) ? 0 : process.closed_ns);
  } else if (pidfd_count_ < kMostPidfds) {
    process.pidfd = static_cast<int>(syscall(kPidfdOpen, *process.pid, 0));
    if (process.pidfd >= 0) ++pidfd_count_;
  }
}

void DeathWatch::Update(const std::string& path, Watched& process) {
  if (!process.header) Begin(path, process);
  if (!process.header || process.over) return;
  const uint64_t now_ns = MonotonicNowNs();
  const bool closed_since = process.closed_ns > process.start_ns + process.look.process.age_ns;
  if (HasEnded(process.pidfd)) return End(process, closed_since ? process.closed_ns : now_ns);
  if (!MayBeInUse(path) || access(ProcPath(*process.pid, "").c_str(), F_OK) != 0) {
    // The event of the closing may have come since the last were read.
    ReadFileEvents();
    return End(process, process.closed_ns);
  }
  process.look.process.age_ns = Excess(now_ns, process.start_ns);
  LookAtThreads(*process.pid, process.look.process.age_ns, process.look);
}

// A death from before the last look is not known.
void DeathWatch::End(Watched& process, uint64_t death_ns) {
  process.over = true;
  format::ProcessLookRecord& seen = process.look.process;
  if (death_ns > process.start_ns + seen.age_ns) {
    seen.age_ns = death_ns - process.start_ns;
    seen.is_end = 1;
  }
  if (process.pidfd < 0) return;
  close(std::exchange(process.pidfd, -1));
  --pidfd_count_;
}

}  // namespace callspan
