// SPDX-License-Identifier: Apache-2.0
// For a link that has the stub's archive before its objects, and so cannot take only the routines
// that they use. All is weak here, so that a program still comes to need no library that it did
// not; an object asks for what its routine calls (plugin-policy/personality_needs.h).
#include "runtime/stub/personality.h"

#pragma weak _Unwind_GetIP
#pragma weak _Unwind_GetCFA
#pragma weak _Unwind_GetGR
#pragma weak __gxx_personality_v0
#pragma weak __gcc_personality_v0
#pragma weak __callspan_personality_cxx
#pragma weak __callspan_personality_c
#pragma weak __callspan_personality

CALLSPAN_DECLARE_PERSONALITY(__gxx_personality_v0);
CALLSPAN_DECLARE_PERSONALITY(__gcc_personality_v0);
CALLSPAN_DEFINE_PERSONALITY(__callspan_personality_cxx, __gxx_personality_v0)
CALLSPAN_DEFINE_PERSONALITY(__callspan_personality_c, __gcc_personality_v0)
CALLSPAN_DEFINE_PERSONALITY(__callspan_personality, [](auto...) { return _URC_CONTINUE_UNWIND; })

extern "C" const char __callspan_all_personalities = 0;
