// SPDX-License-Identifier: Apache-2.0
// An alternate stack for the sample signal, for a thread that has none. The kernel alone takes some
// KiB of stack for a signal, which a fiber or a nearly full thread cannot spare.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SIGNAL_STACK_H_
#define CALLSPAN_RUNTIME_SAMPLER_SIGNAL_STACK_H_

#include <signal.h>

namespace callspan::runtime {

// Never unmapped: it passes to a later thread. Call these in the thread that is to use it.
class SignalStack {
 public:
  void InstallUnlessThereIsOne();
  // The same for a signal handler, given the setting that the kernel restores at its return.
  void InstallUnlessThereIsOne(stack_t& setting);
  // For a thread that is ending: AddressSanitizer unmaps whichever alternate stack it has then.
  void Uninstall() const;

 private:
  char* bottom_ = nullptr;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SIGNAL_STACK_H_
