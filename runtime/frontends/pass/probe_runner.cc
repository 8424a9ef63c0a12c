// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/probe_runner.h"

#include "runtime/abi/probe_code.h"
#include "runtime/frontends/pass/hooks.h"
#include "runtime/functions/gate.h"
#include "runtime/overhead/probe_benchmark.h"
#include "runtime/process/thread_variables.h"

namespace callspan::runtime {
namespace {

// Several, since in a program one tally seldom waits for the last.
constexpr int kRecords = 4;

constinit abi::ProbeRecord records[kRecords] = {};
constinit abi::ModuleState module = {};
constinit abi::LivePage page = {};
constinit uint64_t tallies[kRecords + 1] = {};

#ifdef __x86_64__
using HalfGate [[gnu::may_alias]] = uint32_t;

#define CALLSPAN_ENTRY_TEST(record, label)             \
  asm goto(CALLSPAN_ENTRY_TEST_X86_64                  \
           :                                           \
           : "m"((record).gate), "m"(page)             \
           : CALLSPAN_ENTRY_TEST_CLOBBERS_X86_64, "cc" \
           : label)
#define CALLSPAN_HOOKED_TEST(record, label)                          \
  asm goto(CALLSPAN_HOOKED_TEST_X86_64                               \
           :                                                         \
           : "m"(*reinterpret_cast<const HalfGate*>(&(record).gate)) \
           : "cc"                                                    \
           : label)
#else
#define CALLSPAN_ENTRY_TEST(record, label)              \
  asm goto(CALLSPAN_ENTRY_TEST_AARCH64                  \
           :                                            \
           : "S"(&(record)), "S"(&page)                 \
           : CALLSPAN_ENTRY_TEST_CLOBBERS_AARCH64, "cc" \
           : label)
#define CALLSPAN_HOOKED_TEST(record, label)              \
  asm goto(CALLSPAN_HOOKED_TEST_AARCH64                  \
           :                                             \
           : "S"(&(record))                              \
           : CALLSPAN_HOOKED_TEST_CLOBBERS_AARCH64, "cc" \
           : label)
#endif

template <size_t kHookOffset>
[[gnu::always_inline]] inline void CallHook() {
#ifdef __x86_64__
  register uint64_t result asm("r11");
  const auto& hook =
      *reinterpret_cast<void (*const*)()>(reinterpret_cast<const char*>(&module) + kHookOffset);
  asm volatile(CALLSPAN_HOOK_CALL_X86_64
               : "=&r"(result)
               : "m"(records[0].gate), "m"(hook),
                 "m"(*reinterpret_cast<const char*>(kBenchmarkFrame))
               : CALLSPAN_HOOK_CALL_CLOBBERS_X86_64, "cc", "memory");
#else
  register uint64_t result asm("x9");
  asm volatile(CALLSPAN_HOOK_CALL_AARCH64
               : "=&r"(result)
               : "S"(&records[0]), "S"(&module), "r"(kBenchmarkFrame), "i"(kHookOffset)
               : CALLSPAN_HOOK_CALL_CLOBBERS_AARCH64, "cc", "memory");
#endif
}

// An empty function with probes. It keeps nothing on the stack, so the hooks may write there.
template <int kRecord>
[[gnu::always_inline]] inline void RunProbes() {
  CALLSPAN_ENTRY_TEST(records[kRecord], enter);
body:
  CALLSPAN_HOOKED_TEST(records[kRecord], exit);
  return;
enter:
  CallHook<offsetof(abi::ModuleState, hooks.enter)>();
  goto body;
exit:
  CallHook<offsetof(abi::ModuleState, hooks.exit)>();
}

void RunLineProbe() { CallHook<offsetof(abi::ModuleState, hooks.line)>(); }

void RunTallies() {
  local.tallies[0] = reinterpret_cast<uint64_t>(tallies) - abi::kTallyBias;
  SignalFence();
  RunProbes<0>();
  RunProbes<1>();
  RunProbes<2>();
  RunProbes<3>();
}

}  // namespace

CallCosts MeasurePassCosts() {
  module.hooks = RecordingHooks();
  page.tallies_offset =
      static_cast<intptr_t>(reinterpret_cast<uintptr_t>(&local.tallies[0]) - ThreadPointer());
  CallCosts costs =
      MeasureProbes({.set_gate = [](uint32_t gate) { Publish(records[0].gate, gate); },
                     .call = [] { RunProbes<0>(); },
                     .line = RunLineProbe,
                     .skipped_gate = abi::kGateHooked});
  for (int i = 0; i < kRecords; ++i)
    Publish(records[i].gate, abi::kTallyBias + (i + 1) * sizeof(uint64_t));
  if (HasBudget()) costs.tallied_ps = MeasurePs(RunTallies) / kRecords;
  return costs;
}

}  // namespace callspan::runtime
