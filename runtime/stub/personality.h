// SPDX-License-Identifier: Apache-2.0
// Personality routines for functions with probes. The unwinder calls one for each frame that an
// exception reaches, so the runtime hears of it without any code in the function.
#ifndef CALLSPAN_RUNTIME_STUB_PERSONALITY_H_
#define CALLSPAN_RUNTIME_STUB_PERSONALITY_H_

#include <unwind.h>

#include "runtime/os/arch.h"
#include "runtime/stub/module.h"

namespace callspan::stub {

// Passes on `result`, which is what the function's own personality has decided.
inline _Unwind_Reason_Code TellRuntime(_Unwind_Reason_Code result, _Unwind_Action actions,
                                       _Unwind_Context* context) {
  abi::UnwindHook* hook = runtime::LoadShared(module.unwind_hook);
  if (hook != nullptr && (actions & _UA_CLEANUP_PHASE) != 0) {
    // For a landing, the address is by now that of the pad, which is not a return address.
    const bool leaves = result != _URC_INSTALL_CONTEXT;
    hook(_Unwind_GetIP(context) + (leaves ? 0 : 1), _Unwind_GetCFA(context),
         _Unwind_GetGR(context, runtime::kFrameRegister), leaves);
  }
  return result;
}

}  // namespace callspan::stub

// Defines `name`, which does what `original` does. Each is in an archive member of its own, so that
// a program comes to need no library that it did not.
#define CALLSPAN_DEFINE_PERSONALITY(name, original)                                               \
  extern "C" _Unwind_Reason_Code name(int version, _Unwind_Action actions,                        \
                                      _Unwind_Exception_Class kind, _Unwind_Exception* exception, \
                                      _Unwind_Context* context) {                                 \
    return callspan::stub::TellRuntime(original(version, actions, kind, exception, context),      \
                                       actions, context);                                         \
  }

#define CALLSPAN_DECLARE_PERSONALITY(name)                            \
  extern "C" [[gnu::visibility("default")]] _Unwind_Reason_Code name( \
      int, _Unwind_Action, _Unwind_Exception_Class, _Unwind_Exception*, _Unwind_Context*)

#endif  // CALLSPAN_RUNTIME_STUB_PERSONALITY_H_
