// SPDX-License-Identifier: Apache-2.0
#include "runtime/stub/personality.h"

CALLSPAN_DECLARE_PERSONALITY(__gcc_personality_v0);
CALLSPAN_DEFINE_PERSONALITY(__callspan_personality_c, __gcc_personality_v0)
