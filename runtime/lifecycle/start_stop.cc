// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/start_stop.h"

#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "runtime/core/budget.h"
#include "runtime/core/calibration.h"
#include "runtime/core/function_table.h"
#include "runtime/core/output_path.h"
#include "runtime/core/position.h"
#include "runtime/core/probe_cost.h"
#include "runtime/core/process_state.h"
#include "runtime/core/record_log.h"
#include "runtime/core/recording_file.h"
#include "runtime/core/resource_use.h"
#include "runtime/core/selection.h"
#include "runtime/core/step_slow.h"
#include "runtime/core/thread_state.h"
#include "runtime/core/time_keeping.h"
#include "runtime/lifecycle/control.h"
#include "runtime/lifecycle/modules.h"
#include "runtime/lifecycle/settings.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/vector_keeper.h"
#include "runtime/sampler/sampler.h"

namespace callspan::runtime {
namespace {

using format::Mode;

// Reading the CPU clock takes about half a microsecond, so after gaps this long it costs at most a
// few percent. A budget cannot afford that.
constexpr uint64_t kGapNs = 20 * kNsPerUs;
constexpr uint64_t kGapUnderBudgetNs = 100 * kNsPerUs;

bool initialized = false;
bool exiting = false;

bool IsBegun() { return state.phase == Phase::kRecording || state.phase == Phase::kPaused; }

bool OpenFileOrFail(bool forked) {
  state.pid = ProcessId();
  ++state.generation;
  ForgetRecords();
  ForgetModuleRecords();
  ForgetFunctionRecords();
  ForgetSelectorWarnings();
  ForgetThreads();
  ForgetTrees();
  ForgetResourceSeries();
  ForgetCallRates();
  ConfigureTimeline();
  const bool opened = OpenRecordingFile(DescribeProcess(forked));
  if (opened) {
    WriteProbeCost();
    WriteSettingRecords();
    // Opens its descriptor now, before the program has threads to race with.
    UpdateProcessResources();
  } else {
    state.phase = Phase::kFailed;
  }
  return opened;
}

void TakeOverAfterFork() {
  const bool was_recording = state.phase == Phase::kRecording;
  const bool opened = IsBegun() && OpenFileOrFail(true);
  AllowInlineSteps(false);
  if (opened) InheritActivity(was_recording);
  Publish(live.owns_state, true);
  UpdateModules();
  if (opened) SyncSampler();
}

// A child of vfork shares its parent's memory, but not its threads or descriptors. A sampler's
// thread that it started would die at its exec, perhaps with the lock.
bool IsBorrowingMemory() {
  const int owner = live.owns_state ? state.pid : live.forked_pid;
  return owner != 0 && owner != ProcessId();
}

void Poll() {
  if (IsBorrowingMemory()) return;
  const MutexLock lock(live.mutex);
  const VectorKeeper keeper;
  if (HasRecording()) ServeDueWork();
}

void OnThreadStart() {
  if (local.thread->tid == state.pid) AllowInlineSteps(true);
  BeginSamplingThread();
}

void OnThreadEnd(void* /*thread*/) {
  const SignalBlock block;
  EndSamplingThread();
  if (local.thread == nullptr) return;
  if (Thread* thread = ReadyThread(false)) {
    CloseCallsUnder(*thread, thread->tree.root, format::UnwindReason::kAbandoned);
  }
  if (!live.owns_state || local.thread->generation != state.generation) return;
  UpdateThreadRecord(*local.thread);
  const MutexLock lock(live.mutex);
  MarkThreadEnding(*local.thread);
}

// The kernel has usually cleared the pages already. A child with probes gets its file at its first
// call, so that one that only calls exec leaves none.
void OnForkInChild() {
  const SignalBlock block;
  live.gap_ticks = live.epoch = 0;
  live.owns_state = false;
  live.mutex.Reset();
  live.forked_pid = ProcessId();
  ClearLivePages();
  ResumeSamplingAfterFork();
}

void WarnOfMissingProbes() {
  if (state.options.mode == Mode::kSample || (state.header->flags & format::kForked) != 0) return;
  if (!HasFunctions()) {
    Warn("no_probes",
         "the program has no probes: compile it with `callspan cc` or `callspan c++`, and check "
         "that any --callspan-include matches a function; or use CALLSPAN_MODE=sample");
  } else if (state.options.mode == Mode::kLines && !HasLineProbes()) {
    Warn("no_line_probes",
         "the program has no statement probes: compile it with --callspan-lines, and check that "
         "its selectors match a function; or use CALLSPAN_MODE=sample");
  }
}

}  // namespace

void Initialize(const FrontEnds& front_ends, char** environment) {
  const Exclusive exclusive;
  if (initialized) return;
  initialized = true;
  live.owns_state = true;
  Syscall(SYS_madvise, &live, sizeof(live), MADV_WIPEONFORK);
  SetFrontEnds(front_ends);
  state.callbacks = {Poll, OnThreadStart};
  // The environment of a privileged program is its caller's to choose.
  if (getauxval(AT_SECURE) != 0) return;
  ReadLauncherVariables(environment);
  if (!ReadSettings(environment) || state.options.mode == Mode::kOff) {
    state.phase = Phase::kFailed;
  } else if (state.options.any_set && BeginRecording() && !state.options.start_paused &&
             state.options.start_delay_ns == 0) {
    RequestActivity(format::Activity::kRecording);
  }
}

bool BeginRecording() {
  const options::Options& options = state.options;
  state.timed = options.mode != Mode::kCount && options.mode != Mode::kSample;
  state.has_timeline = options.mode == Mode::kTrace;
  BeginCalibration();
  ResolveOutputPattern();
  if (!OpenFileOrFail(false)) return false;
  FinishCalibration();
  state.gap_ticks = NsToTicks(options.budget_ppm != 0 ? kGapUnderBudgetNs : kGapNs);
  if (state.has_timeline) state.gap_ticks = Min<uint64_t>(state.gap_ticks, format::kMaxDelta);
  SetProbeCost(MeasureProbeCost());
  WatchThreadEnds(OnThreadEnd);
  pthread_atfork(nullptr, nullptr, OnForkInChild);
  ScheduleStart();
  EnableModules();
  SyncSampler();
  return true;
}

bool HasRecording() {
  if (!live.owns_state) TakeOverAfterFork();
  return IsBegun();
}

void Attach(const abi::Attachment* attachment) {
  const Exclusive exclusive;
  HasRecording();
  AddModule(attachment);
}

void Detach(const abi::Attachment* attachment) {
  const Exclusive exclusive;
  // At exit a module stays mapped, and other destructors may yet call into it. The program itself
  // is never unloaded.
  if (!exiting && attachment->name[0] != '\0') RemoveModule(attachment);
  if (live.owns_state && IsBegun()) Checkpoint();
}

void BringFileUpToDate() {
  if (local.thread != nullptr) {
    ReadyThread(false);
    if (local.thread->generation == state.generation) UpdateThreadRecord(*local.thread);
  }
  ChargeOtherThreads(ReadTicks());
  UpdateOtherThreadRecords();
  SettleSamples();
  Checkpoint();
}

void AnnounceThread() {
  if (state.options.mode != Mode::kSample || !IsBegun()) return;
  const SignalBlock block;
  BeginSamplingThread();
  WatchThisThreadEnd();
}

void Finish() {
  if (!initialized) return;
  const Exclusive exclusive;
  exiting = true;
  if (!live.owns_state || !IsBegun() || ProcessId() != state.pid) return;
  BringFileUpToDate();
  SayAnomalies();
  WarnOfMissingProbes();
  if ((state.header->flags & format::kForked) == 0) SaySelectorWarnings();
  state.header->flags |= format::kExited;
}

}  // namespace callspan::runtime
