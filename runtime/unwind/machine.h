// SPDX-License-Identifier: Apache-2.0
// What unwinding must know about a processor. Registers have their DWARF numbers.
#ifndef CALLSPAN_RUNTIME_UNWIND_MACHINE_H_
#define CALLSPAN_RUNTIME_UNWIND_MACHINE_H_

#include <stdint.h>

#include "runtime/os/arch.h"
#include "runtime/os/memory_reader.h"

namespace callspan::runtime {

#if defined(__x86_64__)
inline constexpr uint32_t kRegisterCount = 17;
inline constexpr uint32_t kBaseRegister = 3;
inline constexpr uint32_t kStackRegister = 7;
inline constexpr uint32_t kReturnRegister = 16;
inline constexpr bool kCallsPushReturnAddress = true;
#else
inline constexpr uint32_t kRegisterCount = 32;
inline constexpr uint32_t kBaseRegister = 19;
inline constexpr uint32_t kStackRegister = 31;
inline constexpr uint32_t kReturnRegister = 30;
inline constexpr bool kCallsPushReturnAddress = false;
#endif

class Registers {
 public:
  void Reset(uintptr_t pc) {
    known_ = 0;
    pc_ = pc;
  }

  void Set(uint32_t number, uintptr_t value) {
    values_[number] = value;
    known_ |= 1U << number;
  }

  bool Get(uint64_t number, uintptr_t* value) const {
    if (number >= kRegisterCount || (known_ >> number & 1) == 0) return false;
    *value = values_[number];
    return true;
  }

  void set_pc(uintptr_t pc) { pc_ = pc; }
  uintptr_t pc() const { return pc_; }
  uintptr_t sp() const { return values_[kStackRegister]; }

 private:
  uintptr_t values_[kRegisterCount] = {};
  uintptr_t pc_ = 0;
  uint32_t known_ = 0;
};

// Where the signal whose handler was given this ucontext_t has interrupted the thread.
uintptr_t InterruptedPc(const void* context);

// Loads all registers from the ucontext_t that the kernel gave a signal handler.
bool LoadContext(MemoryReader& memory, uintptr_t context, Registers* registers);

// If the registers are those of a return from a signal handler, gives the address of its
// ucontext_t; else zero.
uintptr_t SignalContext(MemoryReader& memory, const Registers& registers);

// Drops the signature that pointer authentication adds to a return address.
uintptr_t PlainAddress(uintptr_t return_address);

// Whether the instruction before the address may be a call.
bool FollowsCall(MemoryReader& memory, uintptr_t address);

// The bytes that a function's prologue reserves below its frame record; a low estimate.
// `address` is a later place in the function.
uint64_t ReservedStackBytes(MemoryReader& memory, uintptr_t function, uintptr_t address);

// Where a handler that was installed without libc returns to; null if the kernel provides that.
using SignalReturn = void();
SignalReturn* SignalReturnCode();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_MACHINE_H_
