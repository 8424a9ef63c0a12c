// SPDX-License-Identifier: Apache-2.0
#include "runtime/overhead/budget.h"

#include "runtime/functions/function_table.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {
namespace {

constexpr uint64_t kWhole = 1'000'000;  // Shares are in parts per million.
constexpr uint64_t kQuickestPeriodNs = kNsPerMs / 2;
constexpr uint64_t kUsualPeriodNs = 10 * kNsPerMs;
// A function that was hot stays untimed until it has been cool for about this long.
constexpr uint64_t kMemoryNs = 400 * kNsPerMs;
// A call that lasts this many times its probes, alone or with its callees, is long and stays timed.
constexpr uint64_t kLongSelfFactor = 100;
constexpr uint64_t kLongTotalFactor = 1000;
constexpr int kCalleeLevels = 6;
// Fewer say little about their length: one may have only just begun.
constexpr uint64_t kLeastCallsToJudge = 8;
// Timing this cheap is kept even when the budget is spent.
constexpr uint64_t kNegligibleShare = 100;
constexpr uint64_t kShortestVerdictNs = 50 * kNsPerMs;
constexpr uint64_t kLeastHitsToJudge = 32;

// The arguments of the call in progress.
Budget* budget;
RecordingFile* file;
const CalledFunctions* functions;

uint32_t GateOf(size_t index) {
  const CalledFunction& function = (*functions)[index + 1];
  return function.group->entries[function.index].gate;
}

Totals* TotalsOf(const Node* node) {
  if (node == nullptr || node->function == 0 || node->function > budget->functions.size())
    return nullptr;
  return &budget->functions[node->function - 1].now;
}

void AddNode(const Node& node) {
  Totals* totals = TotalsOf(&node);
  if (totals == nullptr) return;
  if ((node.flags & format::kNodeCounted) != 0) {
    totals->counted_calls += node.calls;
    return;
  }
  totals->timed_calls += node.calls;
  totals->timed_self_ticks += node.self_ticks;
  const Node* caller = ParentOf(&node);
  for (int level = 0; level < kCalleeLevels && (totals = TotalsOf(caller)) != nullptr; ++level) {
    if ((caller->flags & format::kNodeCounted) == 0) totals->callee_ticks += node.self_ticks;
    caller = ParentOf(caller);
  }
}

void ReadTotals(void (*for_each_tree)(void (*visit)(const CallTree&))) CALLSPAN_LOCKED {
  while (budget->functions.size() < functions->size() &&
         budget->functions.Append(state.arena, {})) {
  }
  for (Usage& usage : budget->functions) usage.now = {};
  for_each_tree([](const CallTree& tree) {
    AssumeLocked();
    ForEachNode(tree, AddNode);
  });
}

void JudgeLength(Usage& usage, uint64_t timed_ps) {
  const uint64_t calls = Excess(usage.now.timed_calls, usage.judged.timed_calls);
  if (calls < kLeastCallsToJudge) return;
  const uint64_t self = Excess(usage.now.timed_self_ticks, usage.judged.timed_self_ticks);
  const uint64_t total = self + Excess(usage.now.callee_ticks, usage.judged.callee_ticks);
  usage.is_short = TicksToNs(self / calls) * 1000 < kLongSelfFactor * timed_ps &&
                   TicksToNs(total / calls) * 1000 < kLongTotalFactor * timed_ps;
  usage.judged = usage.now;
}

// Rises at once and falls slowly, so that a function does not flip with every short phase.
uint64_t Smoothed(uint64_t old_share, uint64_t share, uint64_t elapsed_ns) {
  return Max(share, old_share * kMemoryNs / (kMemoryNs + 3 * elapsed_ns));
}

// Returns the share that the probes took in the period.
uint64_t UpdateShares(uint64_t cpu_ns) {
  const format::ProbeCost& cost = file->process().probe_cost;
  const uint64_t timed_ps = cost.timed_ps();
  uint64_t calls = 0;
  uint64_t probe_ps = 0;
  for (const Usage& usage : budget->functions) {
    const uint64_t timed = Excess(usage.now.timed_calls, usage.seen.timed_calls);
    const uint64_t counted = Excess(usage.now.counted_calls, usage.seen.counted_calls);
    calls += timed + counted;
    probe_ps += timed * timed_ps + counted * cost.counted_ps;
  }
  const uint64_t own_ns = Max(Excess(cpu_ns, probe_ps / 1000), cpu_ns / 20) + 1;
  const auto share_of = [&](uint64_t ps) { return ps / 1000 * kWhole / own_ns; };
  for (Usage& usage : budget->functions) {
    const uint64_t timed = Excess(usage.now.timed_calls, usage.seen.timed_calls);
    const uint64_t counted = Excess(usage.now.counted_calls, usage.seen.counted_calls);
    JudgeLength(usage, timed_ps);
    usage.share = Smoothed(usage.share, share_of((timed + counted) * timed_ps), cpu_ns);
    usage.seen = usage.now;
  }
  budget->counting_share =
      Smoothed(budget->counting_share, share_of(calls * cost.counted_ps), cpu_ns);
  budget->own_ns += own_ns;
  budget->counting_ns += calls * cost.counted_ps / 1000;
  return share_of(probe_ps);
}

bool MustStayTimed(size_t index) {
  return !budget->functions[index].is_short || (GateOf(index) & (kGateRoot | kGateHidden)) != 0 ||
         (*functions)[index + 1].record->kind == format::FunctionKind::kSpan;
}

// The highest share such that timing every function up to it fits the allowance.
uint64_t FindThreshold(uint64_t allowance) {
  constexpr int kOctaves = 64;
  uint64_t octave_totals[kOctaves] = {};
  for (size_t i = 0; i < budget->functions.size(); ++i) {
    const uint64_t share = budget->functions[i].share;
    octave_totals[MustStayTimed(i) ? 0 : 63 - __builtin_clzll(share | 1)] += share;
  }
  uint64_t spent = 0;
  for (int octave = 0; octave < kOctaves - 1; ++octave) {
    spent += octave_totals[octave];
    if (spent > allowance) return Max(uint64_t{1} << octave, kNegligibleShare);
  }
  return UINT64_MAX;
}

void ChooseTimedFunctions() CALLSPAN_LOCKED {
  // In a large program, counting misses caches and costs about twice what was measured. A third of
  // what is left is for sampling, and for the bursts between two decisions.
  const uint64_t allowance = Excess(state.options.budget_ppm, 2 * budget->counting_share) * 2 / 3;
  const uint64_t threshold = FindThreshold(allowance);
  for (size_t i = 0; i < budget->functions.size(); ++i) {
    const uint32_t gate = GateOf(i);
    const bool is_timed = (gate & abi::kGateHooked) != 0;
    const uint64_t share = budget->functions[i].share;
    // Each change starts new paths, so one is undone only with room to spare.
    const bool fits = is_timed ? share < threshold : share < threshold / 4;
    if (is_timed != (fits || MustStayTimed(i))) {
      (*functions)[i + 1].SetGate(gate ^ abi::kGateHooked);
    }
  }
}

// Samples see what the probes cost in this program, which is more than when they were calibrated.
bool CountingExceedsBudget() {
  const uint64_t all_ns = budget->own_ns + budget->counting_ns;
  const uint64_t seen_ns = budget->probe_hits < kLeastHitsToJudge
                               ? 0
                               : budget->probe_samples * state.options.sample_interval_ns;
  const uint64_t counting_ns = Max(budget->counting_ns, Min(seen_ns, all_ns / 2));
  return all_ns > kShortestVerdictNs &&
         counting_ns > (all_ns - counting_ns) / 1000 * state.options.budget_ppm / 1000;
}

}  // namespace

uint64_t BalanceBudget(Budget& given_budget, RecordingFile& given_file,
                       const CalledFunctions& given_functions,
                       void (*for_each_tree)(void (*visit)(const CallTree&))) {
  budget = &given_budget;
  file = &given_file;
  functions = &given_functions;
  const uint64_t start_cpu_ns = ReadClockNs(CLOCK_PROCESS_CPUTIME_ID);
  const uint64_t cpu_ns = start_cpu_ns - budget->last_cpu_ns;
  if (budget->last_cpu_ns == 0) budget->last_cpu_ns = start_cpu_ns;
  if (cpu_ns == start_cpu_ns || cpu_ns < kQuickestPeriodNs / 2) return budget->period_ns;

  const uint64_t start_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  ReadTotals(for_each_tree);
  const uint64_t spent = UpdateShares(cpu_ns);
  ChooseTimedFunctions();
  if (!budget->said_missed && CountingExceedsBudget()) {
    budget->said_missed = true;
    file->NoteAnomaly(format::Anomaly::kBudgetMissed);
  }
  const uint64_t work_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - start_ns;
  budget->last_cpu_ns = start_cpu_ns + work_ns;

  // Deciding must itself stay cheap, however large the tree.
  const bool is_over = spent > Max(state.options.budget_ppm, 2 * budget->counting_share);
  budget->period_ns = is_over ? Max(kQuickestPeriodNs, 10 * work_ns)
                              : Max(Min(2 * budget->period_ns, kUsualPeriodNs), 200 * work_ns);
  return budget->period_ns;
}

}  // namespace callspan::runtime
