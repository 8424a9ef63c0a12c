// SPDX-License-Identifier: Apache-2.0
#include "tools/run/control.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <ctime>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "runtime/format/file_start.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/proc_files.h"

namespace callspan {
namespace {

using format::FileStart;

constexpr off_t kControlOffset = offsetof(FileStart, process) + offsetof(format::Process, control);

}  // namespace

absl::Status RequestActivity(const LiveRecording& recording, format::Activity activity) {
  ASSIGN_OR_RETURN(const format::Control control, ReadControl(recording));
  // A request that is still waiting keeps its time.
  if (control.requested == activity && control.actual != activity) return absl::OkStatus();
  const int file = open(recording.path.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
  if (file < 0) return SystemError("write", recording.path);
  const absl::Cleanup closer = [&] { close(file); };
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const uint64_t now_ns = now.tv_sec * uint64_t{1'000'000'000} + now.tv_nsec +
                          MonotonicOffsetNs(recording.pid) - MonotonicOffsetNs(getpid());
  if (pwrite(file, &now_ns, sizeof(now_ns),
             kControlOffset + offsetof(format::Control, requested_monotonic_ns)) < 0 ||
      pwrite(file, &activity, sizeof(activity),
             kControlOffset + offsetof(format::Control, requested)) < 0) {
    return SystemError("write", recording.path);
  }
  return absl::OkStatus();
}

absl::StatusOr<format::Control> ReadControl(const LiveRecording& recording) {
  const std::optional<FileStart> start = ReadFileStart(recording.path);
  if (!start || start->process.pid != recording.inner_pid ||
      access(ProcPath(recording.pid, "").c_str(), F_OK) != 0) {
    return Error("process ", recording.pid,
                 " has ended: read its recording with `callspan report`");
  }
  return start->process.control;
}

}  // namespace callspan
