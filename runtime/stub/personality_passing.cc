// SPDX-License-Identifier: Apache-2.0
#include "runtime/stub/personality.h"

CALLSPAN_DEFINE_PERSONALITY(__callspan_personality, [](auto...) { return _URC_CONTINUE_UNWIND; })
