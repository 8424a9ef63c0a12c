// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/entry_probes.h"

#include <stddef.h>

#include "runtime/functions/function_table.h"
#include "runtime/os/memory_reader.h"

namespace callspan::runtime {
namespace {

// Each gives the gate that the code at the address loads, if it begins as an entry probe does.
#ifdef __x86_64__
constexpr uintptr_t kInstructionAlignment = 1;

uintptr_t LoadedGate(MemoryReader& memory, uintptr_t address) {
  constexpr uint32_t kLoad = 0x1d8b4c;  // movq DISTANCE(%rip), %r11
  constexpr uint32_t kTest = 0xdb854d;  // testq %r11, %r11
  constexpr uintptr_t kLoadBytes = 7;
  uint64_t load = 0;
  uint32_t test = 0;
  if (!memory.Read(address, &load) || (load & 0xffffff) != kLoad ||
      !memory.Read(address + kLoadBytes, &test) || (test & 0xffffff) != kTest) {
    return 0;
  }
  return address + kLoadBytes + static_cast<int32_t>(load >> 24);
}
#else
constexpr uintptr_t kInstructionAlignment = 4;

uintptr_t LoadedGate(MemoryReader& memory, uintptr_t address) {
  // adrp x16, PAGE; ldr x16, [x16, OFFSET]; cbz x16
  uint32_t code[3];
  if (!memory.Read(address, &code) || (code[0] & 0x9f00001f) != 0x90000010 ||
      (code[1] & 0xffc003ff) != 0xf9400210 || (code[2] & 0xff00001f) != 0xb4000010) {
    return 0;
  }
  const uint64_t pages = (code[0] >> 5 & 0x7ffff) << 2 | (code[0] >> 29 & 3);
  const int64_t distance = static_cast<int64_t>(pages << 43) >> 31;
  return (address & ~uintptr_t{0xfff}) + distance + (code[1] >> 10 & 0xfff) * sizeof(uint64_t);
}
#endif

}  // namespace

uint32_t IdOfEntryProbe(const Module& module, uintptr_t start, uintptr_t end) {
  const FunctionGroup* group = module.group(format::FrontEnd::kPass);
  if (group == nullptr || module.attachment == nullptr) return 0;
  const auto first_gate = reinterpret_cast<uintptr_t>(&module.attachment->records->gate);
  MemoryReader memory;
  for (uintptr_t address = start; address < end; address += kInstructionAlignment) {
    const uintptr_t offset = LoadedGate(memory, address) - first_gate;
    if (offset % sizeof(abi::ProbeRecord) == 0 && offset / sizeof(abi::ProbeRecord) < group->count)
      return group->first_id + static_cast<uint32_t>(offset / sizeof(abi::ProbeRecord));
  }
  return 0;
}

uint32_t IdOfCopy(const Module& module, uintptr_t start, uintptr_t end) {
  const uint32_t id = IdOfEntryProbe(module, start, end);
  return id != 0 && FunctionWithId(id).entry().has_code ? id : 0;
}

}  // namespace callspan::runtime
