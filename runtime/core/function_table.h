// SPDX-License-Identifier: Apache-2.0
// Every function that has probes, by id. A front end adds a module's functions as one group and
// reads their gates from it. A function reaches the file at its first call. Unless it says
// otherwise, all of it needs the process's lock.
#ifndef CALLSPAN_RUNTIME_CORE_FUNCTION_TABLE_H_
#define CALLSPAN_RUNTIME_CORE_FUNCTION_TABLE_H_

#include <stdint.h>

#include "runtime/core/module_list.h"
#include "runtime/format/records.h"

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
  uint32_t gate;  // Zero if it is not selected. Read without the lock.
  uint32_t file_id;
};

struct FunctionGroup {
  uint32_t first_id;
  uint32_t count;
  Module* module;  // Null for spans.
  const FunctionSource* source;
  const void* context;
  FunctionEntry* entries;
};

// A function that is in the file.
struct CalledFunction {
  FunctionGroup* group;
  uint32_t index;
  format::FunctionKind kind;
  const format::FunctionRecord* record;
  format::SessionTimesRecord* session_times;
};

// Applies the selectors to each function, on a stack of its own. That may use vector registers, so
// it is not for hooks. Null, after a warning, if there is no room.
FunctionGroup* AddFunctionGroup(Module* module, uint32_t count, const FunctionSource* source,
                                const void* context);

// Writes the function's record if this file lacks it. Zero if there is no room.
uint32_t FileIdOfFunction(uint32_t id);

// Indexed by the id in the file, less one. Reading needs no lock.
const ArenaVector<CalledFunction>& CalledFunctions();

void SetGate(const CalledFunction& function, uint32_t gate);

void ForgetFunctionRecords();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_FUNCTION_TABLE_H_
