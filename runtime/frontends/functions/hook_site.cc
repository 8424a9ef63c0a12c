// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/functions/hook_site.h"

#include "runtime/unwind/frame_rules.h"

namespace callspan::runtime {
namespace {

// GCC keeps the base in the frame of a function that both aligns its stack and uses alloca.
bool ReadSavedBase(MemoryReader& memory, uintptr_t expression, HookSite* site) {
  constexpr uint8_t kRegisterPlusOffset = 0x70;
  constexpr uint8_t kDereference = 0x06;
  ByteStream in(memory, expression);
  in.Limit(in.TakeUnsigned());
  if (in.Take<uint8_t>() != kRegisterPlusOffset + kFrameRegister) return false;
  site->base = HookSite::Base::kSavedInFrame;
  site->offset = static_cast<int32_t>(in.TakeSigned());
  return in.Take<uint8_t>() == kDereference && in.done();
}

bool ReadBase(MemoryReader& memory, uintptr_t table, const Rule& rule, HookSite* site) {
  if (rule.kind != Rule::kRegister) return ReadSavedBase(memory, table + rule.offset, site);
  site->base = rule.number == kStackRegister ? HookSite::Base::kFromStackPointer
                                             : HookSite::Base::kFromFramePointer;
  site->offset = rule.offset;
  return rule.number == kStackRegister || rule.number == kFrameRegister;
}

}  // namespace

HookSite ReadHookSite(const LoadedImage& image, uintptr_t hook_return, uintptr_t frame_pointer,
                      ShadowCall call) {
  const Elf64_Phdr* segment = FindSegment(image, PT_GNU_EH_FRAME);
  if (segment == nullptr) return {};
  const uintptr_t table = image.bias + segment->p_vaddr;
  MemoryReader memory;
  FrameRules rules;
  HookSite site;
  if (!FindFrameRules(memory, table, hook_return - 1, &rules) ||
      !ReadBase(memory, table, rules.cfa, &site))
    return {};
  const Rule& saved_return = rules.registers[0];
  if (saved_return.kind != Rule::kSavedAtOffset) return {};
  site.host = static_cast<uint32_t>(hook_return - 1 - rules.offset_in_function);
  site.return_offset = saved_return.offset;
  call.base = site.BaseOf(call.stack_pointer, frame_pointer);
  call.return_slot = site.ReturnSlot(call.base);
  return call.IsMappedAndIntact() ? site : HookSite{};
}

}  // namespace callspan::runtime
