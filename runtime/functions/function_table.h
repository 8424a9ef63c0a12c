// SPDX-License-Identifier: Apache-2.0
// Every function that has probes, by id. A front end adds a module's functions as one group and
// reads their gates from it.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_FUNCTION_TABLE_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_FUNCTION_TABLE_H_

#include <stdint.h>

#include "runtime/format/records.h"
#include "runtime/modules/module_list.h"

namespace callspan::runtime {

// A coroutine's session begins when its frame is created, rather than with a call.
enum class CoroutineRole : uint8_t {
  kNone,
  kInner,  // It is never a root.
  // It creates the frame, and has the arguments. It is a root, whose session the coroutine takes
  // over.
  kFirstPart,
};

struct FunctionDescription {
  const char* symbol = "";
  const char* file = "";
  uint32_t line = 0;
  format::FunctionKind kind = format::FunctionKind::kFunction;
  uint64_t address = 0;
  bool absent = false;  // Padding, or left out when it was built.
  CoroutineRole coroutine_role = CoroutineRole::kNone;
};

struct FunctionSource {
  format::FrontEnd front_end;
  // May be called inside a hook, though only while the group's module is loaded.
  FunctionDescription (*describe)(const FunctionGroup& group, uint32_t index);
  // Told of a gate that changed while recording. Null if the front end always reads the entry.
  void (*gate_changed)(const FunctionGroup& group, uint32_t index);
};

struct FunctionEntry {
  uint32_t gate;     // Zero if it is not selected. Read without the lock.
  uint32_t file_id;  // See CalledFunctions.
  uint32_t tally;    // See Tallies. Zero if it has never been tallied.
  uint8_t slot;      // Where its callers' nodes keep it; chosen at its first call.
  bool has_code;     // Walks of the stack know it.
  bool stays_timed;  // Whatever the budget.
};

// What the budget remembers of a function. Threads may race to change it, which loses little.
struct FunctionUsage {
  uint64_t debt_ns;        // What timing it has cost, beyond its allowance.
  uint64_t savings_ns;     // What its long calls have earned beyond the debt.
  uint64_t since_cpu_ns;   // When the debt was last settled, or the function ceased to be timed.
  uint64_t untimed_calls;  // At the last census, and at the one before.
  uint64_t earlier_untimed_calls;
  uint32_t call_ns;  // What a timed call of it has lately cost.
  uint32_t demotions;
};

struct FunctionGroup {
  uint32_t first_id;
  uint32_t count;
  Module* module;  // Null for spans.
  const FunctionSource* source;
  const void* context;
  FunctionEntry* entries;
  FunctionUsage* usage;  // May be null without a budget.
};

// The gates are all zero. Null if there is no room.
FunctionGroup* NewFunctionGroup(Module* module, uint32_t count, const FunctionSource* source,
                                const void* context) CALLSPAN_LOCKED;

const ArenaVector<FunctionGroup*>& AllFunctionGroups() CALLSPAN_LOCKED;

// One function of a group.
struct Function {
  FunctionEntry& entry() const { return group->entries[index]; }
  FunctionUsage& usage() const { return group->usage[index]; }
  format::FrontEnd front_end() const { return group->source->front_end; }
  FunctionDescription Describe() const;
  void SetGate(uint32_t gate) const CALLSPAN_LOCKED;

  FunctionGroup* group;
  uint32_t index;
};

// By the id in its gate.
Function FunctionWithId(uint32_t id);

// The gate as it is now; zero for an id of zero.
inline uint32_t GateOf(uint32_t id) {
  return id == 0 ? 0 : LoadShared(FunctionWithId(id).entry().gate);
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_FUNCTION_TABLE_H_
