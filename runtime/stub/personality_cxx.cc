// SPDX-License-Identifier: Apache-2.0
#include "runtime/stub/personality.h"

CALLSPAN_DECLARE_PERSONALITY(__gxx_personality_v0);
CALLSPAN_DEFINE_PERSONALITY(__callspan_personality_cxx, __gxx_personality_v0)
