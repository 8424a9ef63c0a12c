// SPDX-License-Identifier: Apache-2.0
#include "runtime/callers/quick_walk.h"

namespace callspan::runtime {
namespace {

void Learn(uintptr_t pc, const QuickStep& step) {
  const QuickStep* known = quick_steps.Find(pc);
  if (known != nullptr && LoadShared(known->kind) != QuickStep::kStale) return;
  const MutexLock lock(live.mutex);
  auto* stale = const_cast<QuickStep*>(quick_steps.Find(pc));
  if (stale == nullptr) {
    quick_steps.Add(state.arena, pc, step);
  } else if (stale->kind == QuickStep::kStale) {
    *stale = {step.owner, step.end_offset, step.return_offset, step.frame_pointer_offset,
              QuickStep::kStale};
    Publish(stale->kind, step.kind);
  }
}

}  // namespace

constinit AddressMap<QuickStep> quick_steps;

void LearnQuickStep(uintptr_t pc, const CodeOwner* owner, const FrameRules& rules) {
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
  Learn(pc, {owner, rules.cfa.offset, returns.offset, is_saved ? frame_pointer.offset : 0,
             rules.cfa.number == kStackRegister ? QuickStep::kFromStackPointer
                                                : QuickStep::kFromFramePointer});
}

void LearnOutermostStep(uintptr_t pc) { Learn(pc, {nullptr, 0, 0, 0, QuickStep::kOutermost}); }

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

}  // namespace callspan::runtime
