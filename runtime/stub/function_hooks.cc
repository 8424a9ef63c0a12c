// SPDX-License-Identifier: Apache-2.0
// The hooks of -finstrument-functions. They are hidden, because a library would otherwise bind to
// the C library's empty ones, and may run before the module is relocated or has TLS. This is an
// archive member of its own, so only modules that call the hooks have them.
#include "runtime/os/arch.h"
#include "runtime/stub/module.h"

namespace callspan::stub {
namespace {

uintptr_t Word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace

void EnterHook(void* function, void* return_address) asm("__callspan_function_enter");
void EnterHook(void* function, void* return_address) {
  const abi::FunctionHooks& hooks = module.function_hooks;
  if (const auto enter = runtime::LoadShared(hooks.enter)) {
    const uintptr_t frame_pointer = *static_cast<const uintptr_t*>(__builtin_frame_address(0));
    enter(Word(function), Word(return_address), Word(__builtin_dwarf_cfa()),
          Word(__builtin_return_address(0)), hooks.context, frame_pointer);
  }
}

// Weak, so that a program with hooks of its own keeps them.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the compilers' names.
extern "C" {

[[gnu::weak, gnu::alias("__callspan_function_enter")]] void __cyg_profile_func_enter(
    void* function, void* return_address);

[[gnu::weak]] void __cyg_profile_func_exit(void* function, void* return_address) {
  const abi::FunctionHooks& hooks = module.function_hooks;
  if (const auto exit = runtime::LoadShared(hooks.exit)) {
    exit(Word(function), Word(return_address), Word(__builtin_dwarf_cfa()),
         Word(__builtin_return_address(0)), hooks.context);
  }
}

abi::HookOwner __callspan_hook_owner() {
  // Not compared directly: the compiler would take the alias for granted.
  void (*volatile linked)(void*, void*) = __cyg_profile_func_enter;
  return linked == EnterHook ? abi::HookOwner::kStub : abi::HookOwner::kProgram;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace callspan::stub

asm(".hidden __cyg_profile_func_enter, __cyg_profile_func_exit");
