// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/start_stop.h"

#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/resource_use.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/time_keeping.h"
#include "runtime/file/output_path.h"
#include "runtime/file/run_link.h"
#include "runtime/functions/function_table.h"
#include "runtime/functions/selection.h"
#include "runtime/lifecycle/attached_modules.h"
#include "runtime/lifecycle/bus_errors.h"
#include "runtime/lifecycle/control.h"
#include "runtime/lifecycle/mailbox.h"
#include "runtime/lifecycle/other_processes.h"
#include "runtime/lifecycle/settings.h"
#include "runtime/modules/mappings.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"
#include "runtime/os/vector_keeper.h"
#include "runtime/overhead/budget.h"
#include "runtime/overhead/probe_cost.h"
#include "runtime/process/event_clock.h"
#include "runtime/process/this_thread.h"
#include "runtime/sampler/sampler.h"

// Clang's <stdlib.h> needs the floating-point registers.
// NOLINTNEXTLINE(readability-*)
extern "C" [[gnu::visibility("default")]] int on_exit(void (*)(int, void*), void*) noexcept;

namespace callspan::runtime {
namespace {

using format::Mode;

bool initialized = false;
bool exiting = false;

// The latest recording, which in a forked child is still the parent's.
Recording* inherited = nullptr;

// A fork still has its parent's file mapped, whatever privileges it has given up.
void NoteLostProcess(const Recording* parent) {
  if (parent != nullptr) {
    constexpr auto kIndex = static_cast<uint32_t>(format::Anomaly::kProcessesLost);
    __atomic_fetch_add(&parent->file.process().anomalies[kIndex], 1, __ATOMIC_RELAXED);
  } else if (RecordsForRun()) {
    TellRunOfNoFile();
  }
}

void CloseDescriptors(Recording& old) CALLSPAN_LOCKED {
  old.file.descriptor().Close();
  old.resident_sizes[0].Close();
  CloseSampler(old);
}

bool OpenRecordingOrFail(bool forked) CALLSPAN_LOCKED {
  state.pid = ProcessId();
  if (inherited != nullptr) CloseDescriptors(*inherited);
  const Recording* parent = forked ? inherited : nullptr;
  inherited = state.arena.Make<Recording>();
  if (inherited == nullptr) Say({"no memory is left. The program runs unrecorded."});
  if (inherited == nullptr || !inherited->file.Create(DescribeProcess(forked))) {
    NoteLostProcess(parent);
    state.phase = Phase::kFailed;
    return false;
  }
  Publish(live.recording, inherited);
  live.timeline_limit = recording().timelines.event_limit();
  live.skipped_ps = CostsOf(format::FrontEnd::kPass).skipped_ps;
  recording().probe_costs.Update();
  WriteSettingRecords();
  // Opens its descriptor now, before the program has threads to race with.
  UpdateProcessResources();
  return true;
}

void TakeOverAfterFork() CALLSPAN_LOCKED {
  if (state.visit != nullptr) state.visit->forked();
  const bool was_recording = state.phase == Phase::kRecording;
  const bool opened = IsBegun() && OpenRecordingOrFail(true);
  AllowTallies(false);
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
  const VectorKeeper keeper(live.vector_keepers);
  if (HasRecording()) ServeDueWork();
  if (state.visit != nullptr) state.visit->poll();
}

void OnThreadStart() {
  AssumeLocked();
  if (local.thread->tid == state.pid) AllowTallies(true);
  if (state.visit != nullptr) state.visit->thread_started();
}

void OnThreadEnd(void* /*thread*/) {
  const SignalBlock block;
  EndSamplingThread();
  if (local.thread == nullptr) return;
  if (const SlowPath slow(false); Thread* thread = slow.thread()) {
    CloseCallsUnder(*thread, thread->tree.root, format::UnwindReason::kAbandoned);
  }
  if (CurrentThread() == nullptr) return;
  UpdateThreadRecord(*local.thread);
  const MutexLock lock(live.mutex);
  if (CurrentThread() == nullptr) return;
  recording().threads.MarkEnding(*local.thread);
  if (state.visit != nullptr) state.visit->thread_ending();
}

// The kernel has usually cleared the pages already. A child with probes gets its file at its first
// call, so that one that only calls exec leaves none.
void OnForkInChild() {
  const SignalBlock block;
  live.gap_ticks = live.epoch = 0;
  live.recording = nullptr;
  live.owns_state = false;
  live.mutex.Reset();
  live.vector_keepers = 0;
  live.forked_pid = ProcessId();
  const MutexLock lock(live.mutex);
  ClearLivePages();
  ResumeSamplingAfterFork();
}

// Without this, a child that only skips calls would keep its gates open for ever.
void EndVisitInChild() {
  if (state.visit == nullptr) return;
  OnForkInChild();
  const Exclusive exclusive;
  HasRecording();
}

// A fork's status is its parent's business, and `callspan run` stores that of the whole program.
void StoreExitStatus(int status, void* /*argument*/) {
  const Exclusive exclusive;
  if (!live.owns_state || !IsBegun() || ProcessId() != state.pid || RecordsForRun() ||
      (recording().file.process().flags & format::kForked) != 0) {
    return;
  }
  recording().records.Append(
      format::SettingRecord{},
      {format::kExitStatusSetting, TextBuffer<4>().AddNumber(status & 0xff).c_str()});
}

void WarnOfOtherVersion(const void* address_in_module) CALLSPAN_LOCKED {
  if (!HasRecording()) return;
  MemoryReader memory;
  const Mapping* mapping = FindMapping(memory, reinterpret_cast<uintptr_t>(address_in_module));
  if (mapping == nullptr) return;
  WarnOfModule(recording().records, "probe_version", *mapping->module,
               " is not recorded: it was built by another version of callspan. Build it again");
}

void WarnOfMissingProbes() CALLSPAN_LOCKED {
  if (state.options.mode == Mode::kSample ||
      (recording().file.process().flags & format::kForked) != 0)
    return;
  if (!HasFunctions() && !state.options.RebindsImports()) {
    recording().records.Warn(
        "no_probes",
        "the program has no probes: compile it with `callspan cc` or `callspan c++`, and check "
        "that any --callspan-include matches a function; or use CALLSPAN_MODE=sample");
  } else if (state.options.mode == Mode::kLines && !HasLineProbes()) {
    recording().records.Warn(
        "no_line_probes",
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
  state.callbacks = {Poll, OnThreadStart, BeginSamplingThread, [] {
                       AssumeLocked();
                       UpdateModules();
                     }};
  // The environment of a privileged program is its caller's to choose.
  if (getauxval(AT_SECURE) == 0) {
    LinkToRun(environment);
    ReadLauncherVariables(environment);
    if (!ReadSettings(environment) || state.options.mode == Mode::kOff)
      state.phase = Phase::kFailed;
  }
  const bool is_idle = state.phase == Phase::kIdle && !state.options.any_set;
  OpenMailbox(is_idle ? abi::MailboxState::kIdle : abi::MailboxState::kOwnRecording);
  if (is_idle) {
    // A visit begins in a hook, which may have interrupted a holder of the lock that this takes.
    pthread_atfork(nullptr, nullptr, EndVisitInChild);
  } else if (state.phase == Phase::kIdle && BeginRecording()) {
    StartUnlessDeferred();
  }
}

bool BeginRecording() {
  const options::Options& options = state.options;
  state.timed = options.mode != Mode::kSample;
  state.has_timeline = options.mode == Mode::kTrace;
  DetectVectorRegisters();
  BeginTickRate();
  ResolveOutputPattern();
  if (!OpenRecordingOrFail(false)) return false;
  CatchBusErrors();
  FinishTickRate();
  MeasureFrontEnds();
  recording().probe_costs.Update();
  live.skipped_ps = CostsOf(format::FrontEnd::kPass).skipped_ps;
  MeetMappings();
  WatchThreadEnds(OnThreadEnd);
  if (state.visit == nullptr) {
    pthread_atfork(nullptr, nullptr, OnForkInChild);
    on_exit(StoreExitStatus, nullptr);
  }
  ScheduleStart();
  EnableModules();
  SyncSampler();
  return true;
}

void CloseRecording() {
  if (inherited == nullptr) return;
  Publish(inherited->has_ended, true);
  Publish(inherited->next_poll_ticks, UINT64_MAX);
  if (inherited->file.LetGo()) ReleaseBusErrors();
  DiscardAllTasks(inherited->timelines);
  CloseDescriptors(*inherited);
}

bool HasOwnRecording() { return HasRecording() && state.visit == nullptr; }

bool HasRecording() {
  if (!live.owns_state) TakeOverAfterFork();
  return IsBegun();
}

void Attach(const abi::Attachment* attachment) {
  const Exclusive exclusive;
  if (attachment->version != abi::kProbeVersion) return WarnOfOtherVersion(attachment);
  HasRecording();
  AddModule(attachment);
}

void Detach(const abi::Attachment* attachment) {
  if (attachment->version != abi::kProbeVersion) return;
  const Exclusive exclusive;
  // At exit a module stays mapped, and other destructors may yet call into it. The program itself
  // is never unloaded.
  if (!exiting && attachment->name[0] != '\0') RemoveModule(attachment);
  if (live.owns_state && IsBegun()) Checkpoint();
}

void BringFileUpToDate() {
  if (local.thread != nullptr) {
    const SlowPath slow(false);
    if (CurrentThread() != nullptr) UpdateThreadRecord(*local.thread);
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
  // That may have ended a visit.
  if (!IsBegun()) return;
  AccountOpenTasks(recording().timelines);
  recording().file.SayAnomalies();
  WarnOfMissingProbes();
  if ((recording().file.process().flags & format::kForked) == 0) SayUnmatchedSelectors();
  if (IsSurelyAlone()) recording().file.process().flags |= format::kAlone;
  recording().file.process().flags |= format::kExited;
}

}  // namespace callspan::runtime
