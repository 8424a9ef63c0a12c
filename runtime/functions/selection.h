// SPDX-License-Identifier: Apache-2.0
// Turns the mode and the selectors into gates.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_SELECTION_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_SELECTION_H_

#include <stdint.h>

#include "runtime/file/record_log.h"
#include "runtime/functions/function_table.h"
#include "runtime/select/host.h"

namespace callspan::runtime {

const select::Host& SelectorHost();

struct NamedList {
  const char* variable;
  select::SelectorList* list;
  // For a selector that matches nothing.
  const char* problem =
      "matches no function with probes. It may have been inlined, or need its class or namespace: "
      "`callspan list` shows the names";
};

inline constexpr NamedList kSelectorLists[] = {
    {"CALLSPAN_INCLUDE", &state.options.include},
    {"CALLSPAN_EXCLUDE", &state.options.exclude},
    {"CALLSPAN_EXCLUDE_SUBTREE", &state.options.exclude_subtree},
    {"CALLSPAN_ROOTS", &state.options.roots}};

// Zero if the function is not to be recorded.
uint32_t GateFor(const FunctionDescription& function, uint32_t id, options::Choice choice);

// Adds a group, and applies the selectors to each of its functions on a stack of its own. That may
// use vector registers, so it is not for hooks. Null, after a warning, if there is no room.
FunctionGroup* AddFunctionGroup(RecordLog& records, Module* module, uint32_t count,
                                const FunctionSource* source, const void* context) CALLSPAN_LOCKED;

// Gives the groups of an earlier visit the gates of a new recording, without telling their probes.
void SelectAgain(RecordLog& records) CALLSPAN_LOCKED;

// Whether any module has had such probes.
bool HasFunctions();
bool HasPluginProbes();
bool HasLineProbes();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_SELECTION_H_
