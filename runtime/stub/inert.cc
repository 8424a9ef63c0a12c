// SPDX-License-Identifier: Apache-2.0
// All that a program gets if it has no C library, and so cannot have the runtime: the symbols that
// probes refer to. Their gates stay off.
#include "runtime/abi/probes.h"

namespace callspan::stub {

abi::ModuleState inert_module asm("__callspan_module");
abi::LivePage inert_live_page asm("__callspan_live_page");

extern "C" {
[[gnu::weak]] void __cyg_profile_func_enter(void* /*function*/, void* /*call_site*/) {}
[[gnu::weak]] void __cyg_profile_func_exit(void* /*function*/, void* /*call_site*/) {}
}

}  // namespace callspan::stub
