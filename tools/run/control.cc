// SPDX-License-Identifier: Apache-2.0
#include "tools/run/control.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "runtime/format/file_start.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/looks.h"
#include "tools/recording/proc_files.h"

namespace callspan {
namespace {

using format::FileStart;

// `offset` is in the file's format::Process.
template <typename Value>
absl::Status StoreInHeader(const LiveRecording& recording, size_t offset, Value value) {
  const int file = open(recording.path.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
  if (file < 0) return SystemError("write", recording.path);
  const absl::Cleanup closer = [&] { close(file); };
  if (pwrite(file, &value, sizeof(value),
             static_cast<off_t>(offsetof(FileStart, process) + offset)) < 0)
    return SystemError("write", recording.path);
  return absl::OkStatus();
}

}  // namespace

absl::Status RequestActivity(const LiveRecording& recording, format::Activity activity) {
  ASSIGN_OR_RETURN(const format::Control control, ReadControl(recording));
  // A request that is still waiting keeps its time.
  if (control.requested == activity && control.actual != activity) return absl::OkStatus();
  const uint64_t now_ns =
      MonotonicNowNs() + MonotonicOffsetNs(recording.pid) - MonotonicOffsetNs(getpid());
  RETURN_IF_ERROR(
      StoreInHeader(recording, offsetof(format::Process, control.requested_monotonic_ns), now_ns));
  return StoreInHeader(recording, offsetof(format::Process, control.requested), activity);
}

absl::Status MarkDetached(const LiveRecording& recording) {
  const std::optional<FileStart> start = ReadFileStart(recording.path);
  if (!start) return SystemError("read", recording.path);
  return StoreInHeader(recording, offsetof(format::Process, flags),
                       start->process.flags | format::kDetached);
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
