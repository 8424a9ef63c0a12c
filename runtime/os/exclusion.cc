// SPDX-License-Identifier: Apache-2.0
#include "runtime/os/exclusion.h"

#include <linux/futex.h>
#include <signal.h>

#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

[[gnu::noinline]] void TouchStackReserve() {
  volatile char reserve[SignalBlock::kStackReserve];
  reserve[0] = 0;
  static_cast<void>(reserve[0]);
}

}  // namespace

SignalBlock::SignalBlock() {
  TouchStackReserve();
  Syscall(SYS_rt_sigprocmask, SIG_BLOCK, &kSignals, &previous_, sizeof(kSignals));
}

SignalBlock::~SignalBlock() {
  Syscall(SYS_rt_sigprocmask, SIG_SETMASK, &previous_, nullptr, sizeof(previous_));
}

void Mutex::Lock() {
  const uintptr_t self = ThreadPointer();
  if (LoadShared(owner_) != self) {
    uint32_t free = 0;
    if (!__atomic_compare_exchange_n(&state_, &free, 1, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED)) {
      while (__atomic_exchange_n(&state_, 2, __ATOMIC_ACQUIRE) != 0) {
        Syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, 2, nullptr);
      }
    }
    Publish(owner_, self);
  }
  ++depth_;
}

bool Mutex::IsHeldByAnother() const {
  return LoadShared(state_) != 0 && LoadShared(owner_) != ThreadPointer();
}

void Mutex::Unlock() {
  if (--depth_ != 0) return;
  Publish(owner_, 0U);
  if (__atomic_exchange_n(&state_, 0, __ATOMIC_RELEASE) == 2) {
    Syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1);
  }
}

}  // namespace callspan::runtime
