// SPDX-License-Identifier: Apache-2.0
// What only callspan_runtime.o has.
#include "runtime/entry/runtime_table.h"

static_assert(callspan::abi::kNoteLinkedRuntime == 1);
CALLSPAN_NOTE(1, callspan_runtime_table);
