// SPDX-License-Identifier: Apache-2.0
// Puts the probes of runtime/abi/probe_code.h into the current function. Each goes on an edge.
#ifndef CALLSPAN_GCC_PLUGIN_PROBE_EMITTER_H_
#define CALLSPAN_GCC_PLUGIN_PROBE_EMITTER_H_

#include "gcc-plugin/gcc.h"
#include "gcc-plugin/value_words.h"
#include "plugin-policy/hook.h"

namespace callspan::gcc {

using policy::Hook;

// These split the statement's block if they must.
edge EdgeBefore(gimple* statement);
// Null if the statement never goes on.
edge EdgeAfter(gimple* statement);

// An empty block at the end of the function, in the same loop as `neighbour`.
basic_block NewBlock(basic_block neighbour);

void EmitProbe(edge where, Hook hook, const std::string& record, location_t location,
               const ValueProbe& values = {});

// Goes to `jump`, unless the `tail` hook wants the call that `where` leads to.
void EmitTailCallChoice(edge where, const std::string& record, basic_block jump,
                        location_t location);

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_PROBE_EMITTER_H_
