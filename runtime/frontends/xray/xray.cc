// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/xray/xray.h"

#include <string.h>
#include <sys/mman.h>

#include "runtime/abi/xray_sleds.h"
#include "runtime/core/recording.h"
#include "runtime/frontends/names/function_names.h"
#include "runtime/frontends/shadow_stack/shadow_stack.h"
#include "runtime/os/syscalls.h"
#include "runtime/overhead/probe_benchmark.h"
#include "runtime/overhead/probe_cost.h"

namespace callspan::runtime {

#if defined(__x86_64__)

// A sled has 11 bytes. Patched, it keeps every register and every function's index in the group:
//
//   entry, tail call   jmp +9; nop     call STUB; test $INDEX, %eax; nop
//   exit               ret; nop        call STUB; ret; INDEX
//
// The module's stub pushes the group's entries and jumps to a trampoline, which saves the general
// registers and passes this.
struct SledFrame {
  const FunctionEntry* entries;
  const uint8_t* after_call;
  uintptr_t return_address;

  const FunctionEntry& entry() const {
    uint32_t index = 0;
    __builtin_memcpy(&index, after_call + 1, sizeof(index));
    return entries[index];
  }
  uintptr_t base() const { return reinterpret_cast<uintptr_t>(this + 1); }
};

// Called by, and defined in, trampolines_x86_64.S.
void OnSledEntry(const SledFrame& frame) asm("callspan_on_sled_entry");
void OnSledExit(const SledFrame& frame) asm("callspan_on_sled_exit");
[[gnu::visibility("hidden")]] void SledEntryTrampoline() asm("callspan_sled_entry");
[[gnu::visibility("hidden")]] void SledExitTrampoline() asm("callspan_sled_exit");

void OnSledEntry(const SledFrame& frame) {
  const FunctionEntry& entry = frame.entry();
  BeginCall({.base = frame.base(),
             .stack_pointer = frame.base() - sizeof(uintptr_t),
             .function = reinterpret_cast<uintptr_t>(&entry),
             .return_address = frame.return_address,
             .return_slot = &frame.return_address},
            LoadShared(entry.gate), false);
}

void OnSledExit(const SledFrame& frame) {
  const auto function = reinterpret_cast<uintptr_t>(&frame.entry());
  if (!TryEndCall(function, frame.return_address, frame.base() - 1)) {
    EndCallSlow(function, frame.return_address, frame.base() - 1);
  }
}

namespace {

using abi::Sled;

constexpr uint8_t kCall = 0xe8;
constexpr uint8_t kReturn = 0xc3;
constexpr uint8_t kTestEax = 0xa9;
constexpr uint8_t kNop = 0x90;
constexpr uint8_t kJumpOverSled[] = {0xeb, 0x09};

struct [[gnu::packed]] PatchedSled {
  uint8_t call;
  int32_t distance;
  uint8_t before_index;
  uint32_t index;
  uint8_t padding;
};

AddressMap<FunctionNames*> names_by_module;

uintptr_t AddressOf(const Sled& sled) { return reinterpret_cast<uintptr_t>(&sled); }
uint8_t* CodeOf(const Sled& sled) { return reinterpret_cast<uint8_t*>(sled.Code(AddressOf(sled))); }

bool IsCodeSegment(const Elf64_Phdr& segment) {
  return segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0;
}

// As in the module's file. Zero if the linker has discarded the function.
uint64_t FunctionOf(const Sled& sled, const LoadedImage& image) {
  const uint64_t function = sled.Function(AddressOf(sled)) - image.bias;
  for (size_t i = 0; i < image.header_count && sled.is_usable(); ++i) {
    const Elf64_Phdr& segment = image.headers[i];
    if (IsCodeSegment(segment) && function - segment.p_vaddr < segment.p_memsz) return function;
  }
  return 0;
}

bool ProtectCode(const LoadedImage& image, int protection) {
  for (size_t i = 0; i < image.header_count; ++i) {
    const Elf64_Phdr& segment = image.headers[i];
    if (!IsCodeSegment(segment) || (segment.p_flags & PF_W) != 0) continue;
    const uintptr_t start = image.bias + segment.p_vaddr;
    const long result = Syscall(SYS_mprotect, start - start % kMaxPageSize,
                                start % kMaxPageSize + segment.p_memsz, protection);
    if (Failed(result)) return false;
  }
  return true;
}

// Before Clang 19, the sled of a conditional tail call stands between the comparison and the jump.
// Patched, it would change the flags, and report an exit even if the jump is not taken.
bool PrecedesConditionalJump(const uint8_t* sled) {
  const uint8_t* next = sled + sizeof(PatchedSled);
  return (next[0] & 0xf0) == 0x70 || (next[0] == 0x0f && (next[1] & 0xf0) == 0x80);
}

// Until its first two bytes change, which are aligned, no thread runs the rest of a sled.
void Patch(const Sled& sled, uint32_t index, const abi::Attachment& attachment) {
  uint8_t* code = CodeOf(sled);
  const bool returns = sled.kind == abi::SledKind::kExit;
  // Folded functions share their sleds; and a return that pops arguments cannot be moved.
  if (returns ? code[0] != kReturn : memcmp(code, kJumpOverSled, sizeof(kJumpOverSled)) != 0)
    return;
  if (!returns && !sled.is_entry() && PrecedesConditionalJump(code)) return;
  const auto* stub = reinterpret_cast<const uint8_t*>(sled.is_entry() ? attachment.sled_entry_stub
                                                                      : attachment.sled_exit_stub);
  const PatchedSled patched = {
      kCall, static_cast<int32_t>(stub - (code + offsetof(PatchedSled, before_index))),
      returns ? kReturn : kTestEax, index, kNop};
  uint16_t head = 0;
  memcpy(&head, &patched, sizeof(head));
  memcpy(code + sizeof(head), reinterpret_cast<const uint8_t*>(&patched) + sizeof(head),
         sizeof(patched) - sizeof(head));
  Publish(*reinterpret_cast<uint16_t*>(code), head);
}

const FunctionNames* NamesOf(Module& module) CALLSPAN_LOCKED {
  const abi::Attachment& attachment = *module.attachment;
  const auto key = reinterpret_cast<uintptr_t>(&module);
  if (FunctionNames* const* known = names_by_module.Find(key)) return *known;
  auto* names = state.arena.New<FunctionNames>();
  if (names == nullptr || !names_by_module.Add(state.arena, key, names)) return nullptr;
  for (const Sled* sled = attachment.sleds; sled != attachment.sleds_end; ++sled) {
    const uint64_t function = FunctionOf(*sled, module.image);
    if (function != 0 && names->IndexOf(function) == nullptr) names->Add(function);
  }
  names->Load(module, FunctionNames::Scope::kAdded);
  module.group(format::FrontEnd::kXray) = names->AddGroup(&module, format::FrontEnd::kXray);
  return names;
}

// Exits first, so that no call is entered that will not be left.
void PatchSelected(const Module& module, const FunctionNames& names) {
  const abi::Attachment& attachment = *module.attachment;
  for (const bool entries : {false, true}) {
    for (const Sled* sled = attachment.sleds; sled != attachment.sleds_end; ++sled) {
      const uint64_t function = sled->is_entry() == entries ? FunctionOf(*sled, module.image) : 0;
      const uint32_t* index = function != 0 ? names.IndexOf(function) : nullptr;
      if (index != nullptr && module.group(format::FrontEnd::kXray)->entries[*index].gate != 0)
        Patch(*sled, *index, attachment);
    }
  }
}

// Other threads may be running the sleds.
void Enable(Module& module) CALLSPAN_LOCKED {
  if (module.attachment->sleds == module.attachment->sleds_end) return;
  const FunctionNames* names = NamesOf(module);
  const FunctionGroup* group = module.group(format::FrontEnd::kXray);
  if (names == nullptr || group == nullptr) return;
  module.attachment->module->sled_hooks = {SledEntryTrampoline, SledExitTrampoline, group->entries};
  if (ProtectCode(module.image, PROT_READ | PROT_WRITE | PROT_EXEC)) {
    PatchSelected(module, *names);
  } else {
    WarnOfModule(recording().records, "sleds_not_patched", module,
                 " is not recorded, because the system does not let its XRay sleds be patched; "
                 "build it with --callspan-frontend=pass");
  }
  ProtectCode(module.image, PROT_READ | PROT_EXEC);
}

constinit FunctionEntry measured_entry = {};

// The trampolines are left out. They add a few nanoseconds, mostly while the clock is being read.
CallCosts MeasureCosts() CALLSPAN_LOCKED {
  static constexpr uint8_t kAfterCall[] = {kTestEax, 0, 0, 0, 0};
  static constinit SledFrame frame = {&measured_entry, kAfterCall, 0};
  return MeasureProbes({.set_gate = [](uint32_t gate) { measured_entry.gate = gate; },
                        .call =
                            [] {
                              OnSledEntry(frame);
                              OnSledExit(frame);
                            },
                        .line = nullptr,
                        .skipped_gate = abi::kGateHooked});
}

}  // namespace

#else

namespace {

void Enable(Module& module) CALLSPAN_LOCKED {
  if (module.attachment->sleds == module.attachment->sleds_end) return;
  WarnOfModule(
      recording().records, "sleds_not_patched", module,
      " has XRay sleds, which are recorded only on x86-64; build it with --callspan-frontend=pass");
}

CallCosts MeasureCosts() { return {}; }

}  // namespace

#endif

const FrontEnd kXray = {format::FrontEnd::kXray, Enable, nullptr, MeasureCosts};

}  // namespace callspan::runtime
