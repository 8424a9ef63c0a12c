// SPDX-License-Identifier: Apache-2.0
// Every function that has probes, by id. A front end adds a module's functions as one group and
// reads their gates from it.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_FUNCTION_TABLE_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_FUNCTION_TABLE_H_

#include <stdint.h>

#include "runtime/format/records.h"
#include "runtime/modules/module_list.h"

namespace callspan::runtime {

struct FunctionDescription {
  const char* symbol = "";
  const char* file = "";
  uint32_t line = 0;
  format::FunctionKind kind = format::FunctionKind::kFunction;
  uint64_t address = 0;
  uint32_t slot = 0;
  bool resumes = false;
  bool absent = false;  // Padding, or left out when it was built.
};

struct FunctionSource {
  // May be called inside a hook, though only while the group's module is loaded.
  FunctionDescription (*describe)(const FunctionGroup& group, uint32_t index);
  // Told of a gate that changed while recording. Null if the front end always reads the entry.
  void (*gate_changed)(const FunctionGroup& group, uint32_t index);
};

struct FunctionEntry {
  uint32_t gate;     // Zero if it is not selected. Read without the lock.
  uint32_t file_id;  // See CalledFunctions.
};

struct FunctionGroup {
  uint32_t first_id;
  uint32_t count;
  Module* module;  // Null for spans.
  const FunctionSource* source;
  const void* context;
  FunctionEntry* entries;
};

// The gates are all zero. Null if there is no room.
FunctionGroup* NewFunctionGroup(Module* module, uint32_t count, const FunctionSource* source,
                                const void* context) CALLSPAN_LOCKED;

// One function of a group.
struct Function {
  FunctionEntry& entry() const { return group->entries[index]; }
  FunctionDescription Describe() const;
  void SetGate(uint32_t gate) const CALLSPAN_LOCKED;

  FunctionGroup* group;
  uint32_t index;
};

// By the id in its gate.
Function FunctionWithId(uint32_t id);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_FUNCTION_TABLE_H_
