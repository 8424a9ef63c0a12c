// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/signal_stack.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "runtime/os/arch.h"
#include "runtime/os/memory.h"
#include "runtime/os/signal_action.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

// The program's handlers with SA_ONSTACK land here too, and count on as much room as the thread's
// own stack has. Only the pages that are touched take memory.
constexpr size_t kStackBytes = 1 << 20;

// Null under a limit on address space, all of which the program may need.
char* MapStack() {
  if (SoftLimit(RLIMIT_AS) != RLIM_INFINITY || SoftLimit(RLIMIT_DATA) != RLIM_INFINITY)
    return nullptr;
  auto* guard = static_cast<char*>(MapPages(kMaxPageSize + kStackBytes));
  if (guard == nullptr) return nullptr;
  Syscall(SYS_mprotect, guard, kMaxPageSize, PROT_NONE);
  return guard + kMaxPageSize;
}

}  // namespace

void SignalStack::InstallUnlessThereIsOne() {
  stack_t setting = CurrentSignalStack();
  InstallUnlessThereIsOne(setting);
  if (bottom_ != nullptr && setting.ss_sp == bottom_) Syscall(SYS_sigaltstack, &setting, nullptr);
}

void SignalStack::InstallUnlessThereIsOne(stack_t& setting) {
  if (setting.ss_size != 0) return;
  if (bottom_ == nullptr) bottom_ = MapStack();
  if (bottom_ != nullptr) setting = {bottom_, 0, kStackBytes};
}

void SignalStack::Uninstall() const {
  if (bottom_ == nullptr || CurrentSignalStack().ss_sp != bottom_) return;
  const stack_t none = {nullptr, SS_DISABLE, 0};
  Syscall(SYS_sigaltstack, &none, nullptr);
}

}  // namespace callspan::runtime
