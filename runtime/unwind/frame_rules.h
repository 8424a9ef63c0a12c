// SPDX-License-Identifier: Apache-2.0
// How to get from a frame to its caller's, as a module's .eh_frame says. Rules are kept only for
// the registers that compilers use to find a frame.
#ifndef CALLSPAN_RUNTIME_UNWIND_FRAME_RULES_H_
#define CALLSPAN_RUNTIME_UNWIND_FRAME_RULES_H_

#include <stdint.h>

#include "runtime/os/memory_reader.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {

// The CFA is the stack pointer at the call that made the frame.
struct Rule {
  enum Kind : uint8_t {
    kSame,
    kUndefined,
    kSavedAtOffset,  // At the CFA plus `offset`.
    kOffset,         // The CFA plus `offset`.
    kRegister,       // The register `number` plus `offset`.
    // For these two, `offset` leads from the module's table to a DWARF expression.
    kSavedAtExpression,
    kExpression,
  };

  int32_t offset;
  Kind kind;
  uint8_t number;
};

inline constexpr uint32_t kTrackedRegisters[] = {kReturnRegister, kFrameRegister, kBaseRegister,
                                                 kStackRegister};
inline constexpr uint32_t kTrackedCount = sizeof(kTrackedRegisters) / sizeof(uint32_t);

struct FrameRules {
  Rule cfa;
  Rule registers[kTrackedCount];  // In the order of kTrackedRegisters.
  uint32_t offset_in_function;
  bool is_signal_frame;
};

// `table` is the module's .eh_frame_hdr. Returns false if nothing there covers the address.
bool FindFrameRules(MemoryReader& memory, uintptr_t table, uintptr_t address, FrameRules* rules);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_FRAME_RULES_H_
