// SPDX-License-Identifier: Apache-2.0
#include "runtime/libcalls/unsafe_returns.h"

#include "runtime/modules/mappings.h"
#include "runtime/select/text.h"
#include "runtime/unwind/frame_rules.h"

namespace callspan::runtime {
namespace {

// Names end in a space; a * stands for any rest. One string, since each pointer in a table would
// need a relocation in every program.
constexpr char kInstrumentation[] =
    "mcount _mcount __fentry__ __cyg_profile_* __asan_* __hwasan_* __msan_* __tsan_* __ubsan_* "
    "__sanitizer_* __gxx_personality_v0 __gcc_personality_v0 _Unwind_Get* _Unwind_Set* ";

constexpr char kUnusualReturns[] =
    // They return twice, or on another stack.
    "setjmp _setjmp sigsetjmp __sigsetjmp vfork __vfork getcontext swapcontext jump_fcontext "
    "ontop_fcontext co_switch coro_transfer libucontext_* _ITM_beginTransaction "
    // They do not return, so their calls would stay open.
    "longjmp _longjmp siglongjmp __longjmp_chk setcontext exit _exit _Exit quick_exit "
    "pthread_exit thrd_exit __pthread_unwind_next execl execle execlp execv execve execveat execvp "
    "execvpe fexecve __libc_start_main __cxa_throw __cxa_rethrow _ZSt17rethrow_exception* "
    // They look at their callers.
    "dlopen dlmopen dlsym dlvsym dl_iterate_phdr backtrace _Unwind_* unw_* _Ux86_64_* _ULx86_64_* "
    "_Uaarch64_* _ULaarch64_* ";

bool IsAmong(select::Text symbol, select::Text names) {
  while (!names.empty()) {
    const select::Text name = names.First(names.Find(' '));
    if (name.EndsWith("*") ? symbol.StartsWith(name.First(name.size - 1)) : symbol == name)
      return true;
    names = names.From(name.size + 1);
  }
  return false;
}

#if defined(__x86_64__)

// `mov OFFSET(%rsp), REGISTER` or the same with %rbp, where the unwind tables put the return
// address. Bytes that only look like that cost the function its times, and nothing else.
bool IsReadAt(MemoryReader& memory, uintptr_t address) {
  constexpr uint8_t kMove = 0x8b;
  constexpr uint8_t kNoIndex = 0x24;
  uint8_t code[8];
  if (!memory.Read(address, &code[0]) || (code[0] & 0xfb) != 0x48 || !memory.Read(address, &code) ||
      code[1] != kMove) {
    return false;
  }
  const unsigned mode = code[2] >> 6;
  const unsigned base = code[2] & 7;
  const bool from_stack_pointer = base == 4 && code[3] == kNoIndex && mode != 3;
  if (!from_stack_pointer && (base != 5 || mode != 1)) return false;
  const uint8_t* rest = code + (from_stack_pointer ? 4 : 3);
  int32_t offset = mode == 1 ? static_cast<int8_t>(*rest) : 0;
  if (mode == 2) __builtin_memcpy(&offset, rest, sizeof(offset));
  const Mapping* mapping = offset >= 0 ? FindMapping(memory, address) : nullptr;
  FrameRules rules;
  return mapping != nullptr && mapping->unwind_table != 0 &&
         FindFrameRules(memory, mapping->unwind_table, address, &rules) &&
         rules.cfa.kind == Rule::kRegister &&
         rules.cfa.number == (from_stack_pointer ? kStackRegister : kFrameRegister) &&
         rules.cfa.offset - 8 == offset;
}

constexpr size_t kInstructionStep = 1;

#else

// `xpaclri`, or `mov REGISTER, x30`. The second also matches a function that uses x30 for its own
// values, which costs it its times, and nothing else.
bool IsReadAt(MemoryReader& memory, uintptr_t address) {
  constexpr uint32_t kStripSignature = 0xd50320ff;
  constexpr uint32_t kMoveFromLink = 0xaa1e03e0;
  uint32_t instruction = 0;
  return memory.Read(address, &instruction) &&
         (instruction == kStripSignature || (instruction & ~31U) == kMoveFromLink);
}

constexpr size_t kInstructionStep = 4;

#endif

}  // namespace

bool IsCalledByInstrumentation(const char* symbol) { return IsAmong(symbol, kInstrumentation); }

bool HasUnusualReturn(const char* symbol) {
  // The C++ library's std::__throw_length_error and the like.
  const select::Text name = symbol;
  const bool throws = name.StartsWith("_ZSt") &&
                      name.From(4 + name.From(4).Span(select::IsDigit)).StartsWith("__throw_");
  return throws || IsAmong(name, kUnusualReturns);
}

bool ReadsItsReturnAddress(uintptr_t function, size_t size) {
  // Each candidate costs a search of the unwind tables.
  constexpr size_t kMostBytes = 4096;
  MemoryReader memory;
  for (size_t at = 0; at < Min(size, kMostBytes); at += kInstructionStep) {
    if (IsReadAt(memory, function + at)) return true;
  }
  return false;
}

}  // namespace callspan::runtime
