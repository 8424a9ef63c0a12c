// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/coroutines.h"

#include <string.h>

#include "runtime/core/recording.h"
#include "runtime/core/task_stays.h"
#include "runtime/functions/selection.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/modules/mappings.h"

namespace callspan::runtime {
namespace {

// In CoroutineSite::id, for a coroutine that there was no room for.
constexpr uint32_t kNoId = UINT32_MAX;

FunctionDescription DescribeCoroutine(const FunctionGroup& group, uint32_t /*index*/) {
  return *static_cast<const FunctionDescription*>(group.context);
}

// The coroutine as a whole is a function without code. Readers take it and the function that
// creates it for one, since they have the same symbol.
uint32_t AddCoroutine(const abi::CoroutineSite& site) CALLSPAN_LOCKED {
  static constexpr FunctionSource kSource = {format::FrontEnd::kOther, DescribeCoroutine, nullptr};
  auto* description = state.arena.Make<FunctionDescription>();
  if (description == nullptr) return kNoId;
  const auto* symbol = reinterpret_cast<const char*>(&site + 1);
  description->symbol = state.arena.Copy(symbol);
  description->file = state.arena.Copy(symbol + strlen(symbol) + 1);
  description->line = site.line;
  MemoryReader memory;
  const Mapping* mapping = FindMapping(memory, reinterpret_cast<uintptr_t>(&site));
  const FunctionGroup* group =
      AddFunctionGroup(recording().records, mapping != nullptr ? mapping->module : nullptr, 1,
                       &kSource, description);
  recording().selector_warnings.Update();
  return group != nullptr ? group->first_id : kNoId;
}

uint32_t RootGateOf(abi::CoroutineSite& site) {
  if (LoadShared(site.id) == 0) {
    const Exclusive exclusive;
    if (site.id == 0 && HasRecording()) Publish(site.id, AddCoroutine(site));
  }
  const uint32_t gate = site.id != kNoId ? GateOf(site.id) : 0;
  return (gate & kGateRoot) != 0 ? gate : 0;
}

}  // namespace

void OnCoroutineEvent(abi::CoroutineEvent event, uintptr_t coroutine, abi::CoroutineSite* site) {
  switch (event) {
    case abi::CoroutineEvent::kCreated:
      return CreateCoroutine(coroutine, RootGateOf(*site));
    case abi::CoroutineEvent::kResumed:
    case abi::CoroutineEvent::kResumedInline:
      return ResumeCoroutine(coroutine, LooseFrame(), event != abi::CoroutineEvent::kResumed);
    case abi::CoroutineEvent::kSuspended:
      return SuspendCoroutine(coroutine);
    case abi::CoroutineEvent::kFinished:
      return FinishCoroutine(coroutine, LooseFrame());
  }
}

}  // namespace callspan::runtime
