// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/visits.h"

#include "runtime/core/recording.h"
#include "runtime/file/run_link.h"
#include "runtime/functions/selection.h"
#include "runtime/lifecycle/attached_modules.h"
#include "runtime/lifecycle/control.h"
#include "runtime/lifecycle/mailbox.h"
#include "runtime/lifecycle/settings.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/side_stack.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/vector_keeper.h"
#include "runtime/sampler/alarms.h"
#include "runtime/sampler/sample_signal.h"

namespace callspan::runtime {
namespace {

using abi::MailboxState;
using format::Activity;

// Selectors get a further stack of their own.
constexpr size_t kVisitStackBytes = 128 << 10;
// Longer than any gap, so that each thread's first event in the next recording takes a slow path.
constexpr uint64_t kRestAfterVisitNs = 6 * kNsPerMs;

constinit Alarms alarms;
bool is_ending CALLSPAN_GUARDED = false;
uint64_t rest_end_ns = 0;

// Whether a slow path may still be at work on the last visit's recording.
bool IsLastVisitInUse() { return LoadShared(live.slow_paths) != 0; }

void FinishRest() {
  const uint64_t end_ns = LoadShared(rest_end_ns);
  if (end_ns != 0 && end_ns > MonotonicNs()) SleepNs(Excess(end_ns, MonotonicNs()));
}

// Hooks that skip a call never look at the clock, so a thread that makes only such calls would not
// notice that the visit is over.
bool MaySkipCalls() {
  const options::Options& options = state.options;
  return options.roots.is_set() || options.exclude_subtree.is_set() || options.depth != 0;
}

void BecomeIdle() CALLSPAN_LOCKED {
  state.phase = Phase::kIdle;
  state.visit = nullptr;
  UnlinkFromVisitor();
  ReleaseSampleSignals();
  DisableModules();
  Publish(rest_end_ns, MonotonicNs() + kRestAfterVisitNs);
  Publish(mailbox.state, MailboxState::kIdle);
  RepeatKnocks();
}

void FinishFile() CALLSPAN_LOCKED {
  format::Process& process = recording().file.process();
  const uint64_t lease_end_ns = LeaseEndNs();
  // A process that was idle notices late.
  if (process.control.requested != Activity::kPaused) {
    const uint64_t now_ns = MonotonicNs();
    process.control.requested_monotonic_ns = lease_end_ns != 0 ? Min(lease_end_ns, now_ns) : now_ns;
    Publish(process.control.requested, Activity::kPaused);
  }
  RequestActivity(Activity::kPaused);
  BringFileUpToDate();
  SayUnmatchedSelectors();
  process.flags |= format::kDetached;
}

void EndVisit() CALLSPAN_LOCKED {
  is_ending = true;
  RunOnSideStack(kVisitStackBytes, [] {
    AssumeLocked();
    FinishFile();
  });
  is_ending = false;
  alarms.StopAll();
  for (const Thread* thread : recording().threads.all()) {
    if (thread->variables != nullptr && !ThreadIsGone(state.pid, thread->tid))
      thread->variables->CallHooksAgain();
  }
  CloseRecording();
  BecomeIdle();
}

void EndVisitIfOver() {
  AssumeLocked();
  if (!is_ending && WantedVisit() != mailbox.answered_id) EndVisit();
}

void OnVisitedThreadStart() {
  AssumeLocked();
  if (MaySkipCalls()) alarms.StartForThisThread();
}

void OnVisitedThreadEnd() {
  AssumeLocked();
  alarms.StopForThisThread();
}

// The command asked for one process, and renews no lease in another.
void LeaveVisitInChild() {
  AssumeLocked();
  alarms.Forget();
  local.CallHooksAgain();
  CloseRecording();
  BecomeIdle();
}

constexpr VisitCallbacks kVisitCallbacks = {EndVisitIfOver, OnVisitedThreadStart,
                                            OnVisitedThreadEnd, LeaveVisitInChild};

bool OpenVisit() CALLSPAN_LOCKED {
  char* const* settings = PostedSettings();
  LinkToVisitor(settings);
  state.visit = &kVisitCallbacks;
  Publish(state.was_visited, true);
  // The command samples from outside. Rebinding takes the loader's lock, and cannot be undone.
  if (!ReadSettings(settings) || state.options.RebindsImports() ||
      state.options.mode == format::Mode::kSample || state.options.mode == format::Mode::kOff) {
    return false;
  }
  AllowTallies(true);
  if (!BeginRecording()) return false;
  StartUnlessDeferred();
  return true;
}

void BeginVisit() CALLSPAN_LOCKED {
  Publish(mailbox.state, MailboxState::kBeginning);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  const uint64_t id = IsKnocking() ? 0 : WantedVisit();
  if (id == 0) return Publish(mailbox.state, MailboxState::kIdle);
  Publish(mailbox.answered_id, id);
  CloseGates();
  FinishRest();
  bool opened = false;
  RunOnSideStack(kVisitStackBytes, [&] {
    AssumeLocked();
    opened = OpenVisit();
  });
  if (!opened) return BecomeIdle();
  Publish(mailbox.state, MailboxState::kVisited);
}

}  // namespace

void AnswerKnock() {
  if (LoadShared(mailbox.state) == MailboxState::kOwnRecording || IsKnocking() ||
      live.mutex.IsHeldByAnother()) {
    return;
  }
  const uint32_t pid = LoadShared(mailbox.request->pid);
  if (WantedVisit() != 0 && pid != static_cast<uint32_t>(ProcessId())) return;
  const Exclusive exclusive;
  DetectVectorRegisters();
  const VectorKeeper keeper(live.vector_keepers);
  if (HasRecording()) state.callbacks.poll();
  if (state.visit != nullptr || mailbox.state == MailboxState::kOwnRecording) return;
  if (!IsRequestWaiting()) {
    CloseGates();
    // A fork may have copied another state.
    Publish(mailbox.state, MailboxState::kIdle);
    RepeatKnocks();
  } else if (!IsLastVisitInUse()) {
    BeginVisit();
  }
}

void RefuseVisits() {
  if (LoadShared(mailbox.state) != MailboxState::kOwnRecording) {
    const Exclusive exclusive;
    if (HasRecording() && state.visit != nullptr) EndVisit();
    if (mailbox.state != MailboxState::kOwnRecording) {
      ClaimMailbox(MailboxState::kOwnRecording);
      if (LoadShared(mailbox.request->pid) != 0 || state.was_visited) CloseGates();
      if (state.was_visited) ReadSettings(nullptr);
    }
  }
  FinishRest();
  while (LoadShared(state.phase) == Phase::kIdle && IsLastVisitInUse()) SleepNs(kNsPerMs);
}

}  // namespace callspan::runtime
