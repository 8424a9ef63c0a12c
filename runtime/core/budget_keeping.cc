// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/budget_keeping.h"

#include "runtime/core/thread_tallies.h"
#include "runtime/functions/selection.h"
#include "runtime/os/syscalls.h"
#include "runtime/overhead/probe_cost.h"

namespace callspan::runtime {
namespace {

// A call whose self time is this many times its probes is long, and stays timed.
constexpr uint64_t kLongFactor = 100;
// The credit varies, so that it cannot fall into step with a loop of the program.
constexpr uint32_t kMeanCredit = 128;

bool MayBeDemoted(Function function) {
  const FunctionEntry& entry = function.entry();
  return (entry.gate & (kGateTimed | kGateRoot | kGateHidden)) == kGateTimed &&
         !entry.stays_timed && function.front_end() != format::FrontEnd::kOther;
}

// A tallied call has no place in the tree, which a limit on depth needs too.
bool MayBeTallied(Function function) {
  // Without probes, a library call is counted by path, which keeps its callers exact.
  return (function.front_end() == format::FrontEnd::kPass ||
          (function.front_end() == format::FrontEnd::kLibrary && HasPluginProbes())) &&
         MayTally() && state.options.depth == 0;
}

void Demote(Function function) CALLSPAN_LOCKED {
  const bool tallied = MayBeTallied(function) && AssignTally(function) && NameTallies();
  function.SetGate((function.entry().gate & ~kGateTimed) | (tallied ? kTalliedSlot : 0));
}

void Promote(Function function) CALLSPAN_LOCKED {
  function.SetGate((function.entry().gate & ~kGateSlotMask) | function.entry().slot | kGateTimed);
}

void Settle(Function function) {
  const Exclusive exclusive;
  if (!IsRecording() || CurrentThread() == nullptr || ProcessId() != state.pid) return;
  Budget& budget = recording().period.budget;
  budget.Advance(recording().cpu_clock.EstimateNs());
  if (MayBeDemoted(function) && budget.MustDemote(function.usage())) Demote(function);
}

void Charge(Function function, uint64_t ns, uint64_t call_ns, bool is_long) {
  Budget& budget = recording().period.budget;
  if (is_long || !MayBeDemoted(function)) {
    if (budget.Spend(ns)) Settle(function);
    return;
  }
  FunctionUsage& usage = function.usage();
  usage.call_ns =
      static_cast<uint32_t>(usage.call_ns == 0 ? call_ns : (3 * usage.call_ns + call_ns) / 4);
  if (budget.Charge(usage, ns)) Settle(function);
}

// Adds up each function's calls that are not timed, and returns what they have all cost.
uint64_t TakeCensus() CALLSPAN_LOCKED {
  const CalledFunctions& functions = recording().functions;
  bool any_by_path = false;
  for (const CalledFunction& function : functions) {
    FunctionUsage& usage = function.usage();
    usage.earlier_untimed_calls = usage.untimed_calls;
    usage.untimed_calls = 0;
    any_by_path |= usage.demotions != 0 && function.entry().tally == 0;
  }
  uint64_t ps = 0;
  for (const Thread* thread : recording().threads.all()) {
    ps += thread->overhead->sampling_ps + thread->overhead->skipped_ps;
    ForEachTally(*thread, [&](uint32_t tally, uint64_t calls, bool /*shown*/) {
      TalliedFunction(tally).usage().untimed_calls += calls;
      ps += calls * CostsOf(format::FrontEnd::kPass).tallied_ps;
    });
    if (!any_by_path) continue;
    ForEachNode(thread->tree, [&](const Node& node) {
      if ((node.flags & format::kNodeCounted) == 0) return;
      functions[node.function].usage().untimed_calls += node.calls;
      ps += node.calls * CostsOf(functions[node.function].front_end()).recorded.counted_ps;
    });
  }
  return ps / 1000;
}

}  // namespace

void ReviewCall(uint32_t gate, const Node* node) {
  const int32_t overdraft = -local.credit;
  Thread* thread = CurrentThread();
  if (!HasBudget() || thread == nullptr) {
    local.credit = INT32_MAX;
    return;
  }
  thread->random = thread->random * 1664525 + 1013904223;
  local.credit = static_cast<int32_t>(kMeanCredit / 2 + (thread->random >> 16) % kMeanCredit);
  const Function function = FunctionWithId(IdOf(gate));
  const uint64_t unit_ps = CostsOf(function.front_end()).recorded.timed_ps();
  const uint64_t call_ns = overdraft * unit_ps / 1000;
  const bool is_long =
      node != nullptr && TicksToNs(node->self_ticks) > kLongFactor * call_ns * node->calls;
  Charge(function, kMeanCredit * unit_ps / 1000, call_ns, is_long);
}

void ChargeSlowCall(uint32_t gate, uint64_t ns) {
  if (HasBudget()) Charge(FunctionWithId(IdOf(gate)), ns, Min(ns, kNsPerUs), false);
}

void CreditLongCall(const Node* node, uint64_t ns) {
  if (!HasBudget() || node->function == 0) return;
  Budget::Credit(FunctionWithId(IdOf(node->gate)).usage(), ns / kLongFactor);
}

void ReconsiderDemotions() {
  if (!HasBudget()) return;
  Budget& budget = recording().period.budget;
  budget.Advance(recording().cpu_clock.ReadNs());
  if (!budget.IsCensusDue()) return;
  const uint64_t start_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  const uint64_t counting_ns = TakeCensus();
  budget.FinishCensus(counting_ns, ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - start_ns);
  for (const CalledFunction& function : recording().functions) {
    const uint32_t gate = function.entry().gate;
    if (gate != 0 && (gate & kGateTimed) == 0 && budget.MayPromote(function.usage()))
      Promote(function);
  }
  // A budget that the user did not ask for is no promise to be warned about.
  RecordingFile& file = recording().file;
  constexpr format::Anomaly kMissed = format::Anomaly::kBudgetMissed;
  if (state.options.is_set(format::Variable::kBudget) && budget.IsMissed() &&
      file.process().anomalies[static_cast<int>(kMissed)] == 0) {
    file.NoteAnomaly(kMissed);
  }
}

bool HasLostItsExit(const Node* node) {
  return TallyCount() != 0 && IsTallied(GateOf(IdOf(node->gate)));
}

void MarkLostCallsClosed() {
  const Node* pool = PoolOf(local.cursor);
  for (Node* node = local.cursor; node != pool; node = ParentOf(node))
    FileNodeOf(node)->frame = node->frame = format::kFrameClosed;
}

Node* PoolOf(Node* node) {
  while (HasLostItsExit(node) || (node->flags & format::kNodeTallied) != 0) node = ParentOf(node);
  return node;
}

}  // namespace callspan::runtime
