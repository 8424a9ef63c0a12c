// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/announcing.h"

#include "runtime/functions/gate.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/os/vector_keeper.h"

namespace callspan::runtime {
namespace {

constexpr uint8_t kHotCalls = 32;

constinit __thread bool is_announced = false;

// The calls by known threads. Threads may race to change it, which loses little.
uint8_t& CallsOf(Function function) {
  return static_cast<uint8_t*>(const_cast<void*>(function.group->context))[function.index];
}

}  // namespace

void EnableAnnouncing(Module& module, const FunctionSource& source) {
  const abi::Attachment& attachment = *module.attachment;
  const auto count = static_cast<uint32_t>(attachment.records_end - attachment.records);
  FunctionGroup*& group = module.group(format::FrontEnd::kPass);
  if (count != 0 && (group == nullptr || group->count != count)) {
    const auto* calls = state.arena.New<uint8_t>(count);
    group = calls != nullptr ? NewFunctionGroup(&module, count, &source, calls) : nullptr;
  }
  for (uint32_t index = 0; group != nullptr && index < count; ++index) {
    const Function function = {group, index};
    const FunctionDescription description = function.Describe();
    if (!description.absent && description.kind == format::FunctionKind::kFunction)
      function.SetGate(abi::kGateHooked | (group->first_id + index) << kGateIdShift);
  }
}

void AnnounceCall(uint32_t gate) {
  if (!is_announced) {
    is_announced = true;
    const Exclusive exclusive;
    const VectorKeeper keeper(live.vector_keepers);
    return AnnounceThread();
  }
  if (IdOf(gate) == 0) return;
  const Function function = FunctionWithId(IdOf(gate));
  const uint8_t calls = LoadShared(CallsOf(function));
  if (calls < kHotCalls) return Publish(CallsOf(function), static_cast<uint8_t>(calls + 1));
  const Exclusive exclusive;
  function.SetGate(0);
}

}  // namespace callspan::runtime
