// SPDX-License-Identifier: Apache-2.0
// The calls that steer the recording as a whole.
#include "runtime/lifecycle/control.h"

#include <errno.h>

#include "runtime/api/api.h"
#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"
#include "runtime/file/file_copy.h"
#include "runtime/file/recording_file.h"
#include "runtime/lifecycle/settings.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/lifecycle/visits.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime::api {

int Configure(const char* const* settings) {
  RefuseVisits();
  const Exclusive exclusive;
  if (HasOwnRecording() || state.phase != Phase::kIdle) return EBUSY;
  if (ReadSettings(settings)) return 0;
  ReadSettings(nullptr);
  return EINVAL;
}

int Start() {
  RefuseVisits();
  const Exclusive exclusive;
  if (!HasOwnRecording() && (state.phase != Phase::kIdle ||
                             state.options.mode == format::Mode::kOff || !BeginRecording())) {
    return ENODATA;
  }
  RequestActivity(format::Activity::kRecording);
  return 0;
}

int Stop() {
  const Exclusive exclusive;
  if (!HasOwnRecording()) return ENODATA;
  BringFileUpToDate();
  RequestActivity(format::Activity::kPaused);
  // Parks the calling thread, so that the file shows its calls as stopped.
  if (local.thread != nullptr) const SlowPath slow(false);
  return 0;
}

int IsRecording() {
  const Exclusive exclusive;
  if (HasOwnRecording()) ServeDueWork();
  return runtime::IsRecording() && state.visit == nullptr ? 1 : 0;
}

int Save(const char* path) {
  if (path == nullptr) return EINVAL;
  const Exclusive exclusive;
  if (!HasOwnRecording()) return ENODATA;
  BringFileUpToDate();
  return static_cast<int>(-CopyRecordingFile(recording().file, path));
}

int Drop() {
  const Exclusive exclusive;
  if (!HasOwnRecording()) return ENODATA;
  DropRecording();
  return 0;
}

}  // namespace callspan::runtime::api
