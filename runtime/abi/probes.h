// SPDX-License-Identifier: Apache-2.0
// The data that probes use and the runtime reads. probe_code.h has the probes' instructions, and
// docs/internals/probes.md says where a plugin puts them. A change here needs a new kProbeVersion.
#ifndef CALLSPAN_RUNTIME_ABI_PROBES_H_
#define CALLSPAN_RUNTIME_ABI_PROBES_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::abi {

// Code of another version runs, but is not recorded, and the runtime says why. Whatever else
// changes, the version stays the first word of a ProbeRecord, an Attachment and a Runtime.
inline constexpr uint32_t kProbeVersion = 2;

// These symbols are hidden, so each module has its own.
inline constexpr char kModuleSymbol[] = "__callspan_module";
inline constexpr char kLivePageSymbol[] = "__callspan_live_page";
// A byte that is one if code with probes also calls the hooks of -finstrument-functions, which the
// runtime then ignores. Such objects define it, in a comdat group, over the stub's weak zero.
inline constexpr char kSpareHooksSymbol[] = "__callspan_hooks_are_spare";
inline constexpr char kRecordSection[] = "callspan_functions";

// Personality routines that tell the runtime of an exception, and otherwise do what `replaces`
// does.
struct Personality {
  const char* replaces;
  const char* symbol;
};
inline constexpr Personality kPersonalities[] = {
    {"__gxx_personality_v0", "__callspan_personality_cxx"},
    {"__gcc_personality_v0", "__callspan_personality_c"}};
// For a function that has no landing pad.
inline constexpr char kPassingPersonality[] = "__callspan_personality";
// Naming it to the linker brings in all three.
inline constexpr char kAllPersonalitiesSymbol[] = "__callspan_all_personalities";

enum FunctionFlags : uint32_t {
  kFunctionIsLine = 1,     // A statement probe; `symbol` is the function that it is in.
  kFunctionHasValues = 2,  // See values.h.
  // Part of a C++20 coroutine. It is no root by itself: see CoroutineHook.
  kFunctionIsCoroutine = 4,
};

// Read-only. Each offset counts bytes from its own field to a NUL-terminated string.
struct FunctionInfo {
  int32_t symbol_offset;
  int32_t file_offset;  // An absolute path where the compiler knows one.
  uint32_t line;        // Zero if unknown.
  uint32_t flags;
};
static_assert(sizeof(FunctionInfo) == 16);

template <typename T>
T* AtOffset(const int32_t& offset) {
  return reinterpret_cast<T*>(reinterpret_cast<intptr_t>(&offset) + offset);
}

// A gate tells a function's probes what to do:
//   zero                            nothing
//   kGateHooked and 31 other bits   call the hooks
//   kTallyBias + OFFSET             add one to the word at OFFSET in the thread's tallies
// The thread-local word that LivePage names holds the address of those tallies, less kTallyBias.
// Added to a gate, it carries only if both are set for tallying, so one test finds every other
// case.
inline constexpr uint32_t kGateHooked = 1U << 31;
inline constexpr uint64_t kTallyBias = uint64_t{1} << 62;

// One per function, in kRecordSection. A record that is all zero is padding.
struct ProbeRecord {
  uint32_t version;
  int32_t info_offset;  // Bytes from this field to the FunctionInfo.
  uint64_t gate;        // Zero, as emitted.

  bool is_padding() const { return version == 0 && info_offset == 0; }
};
static_assert(sizeof(ProbeRecord) == 16);

// A call in tail position stays a jump, made after the exit, if the caller has no node or its node
// is this deep. So a loop of tail calls needs bounded stack, yet usual callees show under their
// caller.
inline constexpr uint32_t kTailCallDepth = 128;

// `frame` is the same for all callees of one caller, and lower for deeper ones: the address of
// the return address on x86-64, the stack pointer at entry on AArch64. Code that may yet be inlined
// (LTO) sets this bit, since it may share a frame with its caller.
inline constexpr uintptr_t kFrameMayBeShared = 1;

// Each gets a gate and a frame, by the calling convention of kHookCall in probe_code.h.
struct Hooks {
  void (*enter)();
  void (*exit)();
  // Before a call in tail position. Gives zero, having done the exit, if that call is to be a jump.
  void (*tail)();
  void (*rejoined)();  // After a call that may return twice, such as setjmp.
  void (*switched)();  // After a call that may have run another stack, such as swapcontext.
  void (*line)();      // A statement begins.
};

// See values.h. They are called like the others, but `word` gets a word in place of the frame.
struct ValueHooks {
  void (*word)();
  void (*arguments)();
  void (*result)();
};

// An exception has reached the frame whose call returns to `pc`. It lands there, or leaves it.
using UnwindHook = void(uintptr_t pc, uintptr_t stack_pointer, uintptr_t frame_pointer,
                        bool leaves);

enum class CoroutineEvent : uint32_t {
  kCreated,  // Its frame exists. Only this event has a site.
  kResumed,  // Before the entry probe of the function that resumes it.
  // The same in code that may share its stack frame with another coroutine's.
  kResumedInline,
  kSuspended,  // After the exit probe. The frame may be gone; the event may come twice.
  kFinished,   // It has reached its end, or is being destroyed. This too may come twice.
};

// Writable, one for each coroutine. Its symbol and its source file follow, each ended by a NUL.
struct CoroutineSite {
  uint32_t id;  // The runtime's; zero, as emitted.
  uint32_t line;
};

// An ordinary function. `frame` is the coroutine's, and only its address is used.
using CoroutineHook = void(CoroutineEvent event, uintptr_t frame, CoroutineSite* site);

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
struct ModuleState {
  // Its gate is that of the `rejoined` and `switched` probes, which matter whether or not their
  // own function is recorded.
  ProbeRecord any_function;
  Hooks hooks;
  UnwindHook* unwind_hook;  // Null until it is wanted.
  SledHooks sled_hooks;
  FunctionHooks function_hooks;
  const Runtime* runtime;         // Null until attached.
  ValueHooks value_hooks;         // Null until they are wanted.
  CoroutineHook* coroutine_hook;  // Null unless there are roots.
};

// Starts a page that the kernel clears in a forked child, which must not write its parent's file.
struct LivePage {
  // From the thread pointer to the word that leads to the tallies; zero unless recording.
  intptr_t tallies_offset;
};

}  // namespace callspan::abi

#endif  // CALLSPAN_RUNTIME_ABI_PROBES_H_
