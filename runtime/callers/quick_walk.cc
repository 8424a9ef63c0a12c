// SPDX-License-Identifier: Apache-2.0
#include "runtime/callers/quick_walk.h"

namespace callspan::runtime {
namespace {

// The calls of dlclose that are under way; one until they are watched.
uint32_t unloadings = 1;
uint32_t unload_count = 0;

void Learn(uintptr_t pc, const Mapping& mapping, QuickStep step) {
  const QuickStep* known = quick_steps.Find(pc);
  if (known != nullptr && LoadShared(known->kind) != QuickStep::kStale) return;
  const MutexLock lock(live.mutex);
  if (!MayLearnSteps(mapping)) return;
  step.is_pinned = mapping.IsPinned();
  auto* stale = const_cast<QuickStep*>(quick_steps.Find(pc));
  if (stale == nullptr) {
    quick_steps.Add(state.arena, pc, step);
  } else if (stale->kind == QuickStep::kStale) {
    *stale = {step.owner,        step.end_offset, step.return_offset, step.frame_pointer_offset,
              QuickStep::kStale, step.is_pinned};
    Publish(stale->kind, step.kind);
  }
}

}  // namespace

constinit AddressMap<QuickStep> quick_steps;

bool MayLearnSteps(const Mapping& mapping) {
  return mapping.IsPinned() || LoadShared(unloadings) == 0;
}

void LearnQuickStep(uintptr_t pc, const Mapping& mapping, const CodeOwner* owner,
                    const FrameRules& rules) {
  static_assert(kTrackedRegisters[0] == kReturnRegister && kTrackedRegisters[1] == kFrameRegister &&
                kTrackedRegisters[3] == kStackRegister);
  const Rule& returns = rules.registers[0];
  const Rule& frame_pointer = rules.registers[1];
  const bool is_saved = frame_pointer.kind == Rule::kSavedAtOffset;
  if (rules.cfa.kind != Rule::kRegister ||
      (rules.cfa.number != kStackRegister && rules.cfa.number != kFrameRegister) ||
      returns.kind != Rule::kSavedAtOffset || (!is_saved && frame_pointer.kind != Rule::kSame) ||
      rules.registers[3].kind != Rule::kSame) {
    return;
  }
  Learn(pc, mapping,
        {owner, rules.cfa.offset, returns.offset, is_saved ? frame_pointer.offset : 0,
         rules.cfa.number == kStackRegister ? QuickStep::kFromStackPointer
                                            : QuickStep::kFromFramePointer,
         false});
}

void LearnOutermostStep(uintptr_t pc, const Mapping& mapping) {
  Learn(pc, mapping, {nullptr, 0, 0, 0, QuickStep::kOutermost, false});
}

void ForgetQuickSteps(const Module& module) {
  for (size_t i = 0; i < module.image.header_count; ++i) {
    const Elf64_Phdr& segment = module.image.headers[i];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    quick_steps.ForEach([&](uintptr_t pc, QuickStep& step) {
      if (pc - 1 - module.image.bias - segment.p_vaddr < segment.p_memsz)
        Publish(step.kind, QuickStep::kStale);
    });
  }
}

void BeginUnloading() {
  Publish(unloadings, unloadings + 1);
  Publish(unload_count, unload_count + 1);
  quick_steps.ForEach([](uintptr_t /*pc*/, QuickStep& step) {
    if (!step.is_pinned) Publish(step.kind, QuickStep::kStale);
  });
}

void EndUnloading() { Publish(unloadings, unloadings - 1); }

uint32_t UnloadCount() { return LoadShared(unload_count); }

}  // namespace callspan::runtime
