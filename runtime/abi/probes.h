// SPDX-License-Identifier: Apache-2.0
// What the pass emits and the runtime reads. Built programs depend on all of it: only append.
//
// Entry                                            Exit
//   gate = record.gate; token = 0                    if (token == 0) return
//   if (gate == 0) goto body                         if (token == CURSOR)
//   if (gate & kGateHooked) goto hook                  CURSOR = parent
//   offset = live_page.cursor_offset                 else
//   if (offset == 0) goto hook                         hooks.exit(token)
//   token = CURSOR + 8 * CURSOR->slots[slot]
//   if (token->gate != gate) goto hook
//   parent = CURSOR; CURSOR = token; ++token->calls; goto body
//  hook: token, parent = gate & ADMITTED ? hooks.enter(gate, frame) : 0
//
// CURSOR is the pointer at a fixed offset from the thread pointer, which must be read afresh each
// time because a fiber may move. An exit takes the offset from Module::cursor_offset.
#ifndef CALLSPAN_RUNTIME_ABI_PROBES_H_
#define CALLSPAN_RUNTIME_ABI_PROBES_H_

#include <stdint.h>

namespace callspan::abi {

// Both symbols are hidden, so each module has its own.
inline constexpr char kModuleSymbol[] = "__callspan_module";
inline constexpr char kLivePageSymbol[] = "__callspan_live_page";
inline constexpr char kRecordSection[] = "callspan_functions";

enum FunctionFlags : uint16_t {
  kFunctionIsLine = 1,   // A statement probe; `symbol` is the function that it is in.
  kFunctionResumes = 2,  // Calls hooks.resume, so it needs a token even if it is not selected.
};

// Read-only. Each offset counts bytes from its own field to a NUL-terminated string.
struct FunctionInfo {
  int32_t symbol_offset;
  int32_t file_offset;  // An absolute path where the compiler knows one.
  uint32_t line;        // Zero if unknown.
  uint16_t flags;
  uint16_t slot;  // Below kSlots.
};
static_assert(sizeof(FunctionInfo) == 16);

// One per function, in kRecordSection. A record that is all zero is padding.
struct FunctionRecord {
  uint32_t gate;        // Zero, as emitted, means off.
  int32_t info_offset;  // Bytes from this field to the FunctionInfo.
};
static_assert(sizeof(FunctionRecord) == 8);

inline constexpr uint32_t kGateHooked = 1U << 31;

// ADMITTED is the uint32_t this far after CURSOR. Outside sessions it has only the bits of the
// gates that matter there, so the other calls reach no hook.
inline constexpr uint32_t kAdmittedOffset = 8;

// The parts of a tree node that probes use.
inline constexpr uint32_t kSlots = 15;
inline constexpr uint32_t kNodeGateOffset = 0;    // uint32_t
inline constexpr uint32_t kNodeCallsOffset = 8;   // uint64_t
inline constexpr uint32_t kNodeDepthOffset = 56;  // uint32_t
inline constexpr uint32_t kNodeSlotsOffset = 64;  // int32_t[kSlots]

// A token is zero, or a node's address with a tag in these bits.
inline constexpr uintptr_t kTokenTagMask = 7;
// A call that has no node but wants a token, by kFunctionResumes, gets its caller's with this tag.
inline constexpr uintptr_t kTokenTagPlace = 3;

// A call in tail position stays a jump, made after the exit, if the caller has no node or its node
// is this deep. So a loop of tail calls needs bounded stack, yet usual callees show under their
// caller.
inline constexpr uint32_t kTailCallDepth = 128;

// `frame` is the same for all callees of one caller, and lower for deeper ones: the address of
// the return address on x86-64, the stack pointer at entry on AArch64. Code that may yet be inlined
// (LTO) sets this bit, since it may share a frame with its caller.
inline constexpr uintptr_t kFrameMayBeShared = 1;

// Hooks have their own calling convention, need no stack alignment, and never touch a vector
// register. They write below the stack pointer, so callers keep no red zone.
//
//            arguments and results                clobbered, beside the flags
//   x86-64   gate (r11d) or token r11,            line:       rax r10 r11
//            frame r10, results too               enter:      rax rcx rdx r8 r9 r10 r11
//                                                 the others: rcx rdx rsi rdi r8 r9 r10 r11
//   AArch64  gate or token x9, frame x10,         x9-x17 x30
//            results too
struct Hooks {
  void (*enter)();   // (gate, frame) -> token, and its parent if it has no tag
  void (*exit)();    // (token): the call returns.
  void (*thrown)();  // (token): an exception leaves the call.
  void (*caught)();  // (token): a landing pad of the call is reached, so its callees were thrown.
  void (*resume)();  // (token): the call goes on after setjmp, vfork or a stack switch.
  void (*line)();    // (gate): a statement begins. Called only if the gate is not zero.
};

// Where the stub's hooks for -finstrument-functions lead; null until they are wanted. The stack and
// frame pointers are those of the hook's caller, to which it returns at `hook_return`.
struct FunctionHooks {
  void (*enter)(uintptr_t function, uintptr_t return_address, uintptr_t stack_pointer,
                uintptr_t hook_return, void* context, uintptr_t frame_pointer);
  void (*exit)(uintptr_t function, uintptr_t return_address, uintptr_t stack_pointer,
               uintptr_t hook_return, void* context);
  void* context;
};

// The stubs that patched XRay sleds call push `context`, and jump to these.
struct SledHooks {
  void (*entry)();
  void (*exit)();
  const void* context;
};

struct Runtime;

// The state of one executable or shared library.
struct Module {
  Hooks hooks;
  intptr_t cursor_offset;
  FunctionHooks function_hooks;
  SledHooks sled_hooks;
  const Runtime* runtime;  // Null until attached.
  void* unused[2];
};
static_assert(sizeof(Module) == 128);

// Starts a page that the kernel clears in a forked child, which must not write its parent's file.
struct LivePage {
  intptr_t cursor_offset;
};

}  // namespace callspan::abi

#endif  // CALLSPAN_RUNTIME_ABI_PROBES_H_
