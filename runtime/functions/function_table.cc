// SPDX-License-Identifier: Apache-2.0
#include "runtime/functions/function_table.h"

#include "runtime/functions/gate.h"

namespace callspan::runtime {
namespace {

// Searched without the lock.
ArenaVector<FunctionGroup*> groups;
uint32_t next_id CALLSPAN_GUARDED = 1;

}  // namespace

FunctionGroup* NewFunctionGroup(Module* module, uint32_t count, const FunctionSource* source,
                                const void* context) {
  if (count > kMaxFunctionId + 1 - next_id) return nullptr;
  auto* entries = state.arena.New<FunctionEntry>(count);
  auto* group = entries != nullptr ? state.arena.New<FunctionGroup>() : nullptr;
  // The next visit may have a budget, if this one has none.
  const bool needs_usage = HasBudget() || state.was_visited;
  auto* usage = needs_usage ? state.arena.New<FunctionUsage>(count) : nullptr;
  if (group == nullptr || (needs_usage && usage == nullptr)) return nullptr;
  *group = {next_id, count, module, source, context, entries, usage};
  if (!groups.Append(state.arena, group)) return nullptr;
  next_id += count;
  return group;
}

const ArenaVector<FunctionGroup*>& AllFunctionGroups() { return groups; }

FunctionDescription Function::Describe() const {
  // A forked child may inherit a frame of a library that has since been unloaded.
  const bool has_probes =
      front_end() != format::FrontEnd::kOther && front_end() != format::FrontEnd::kLibrary;
  if (has_probes && group->module != nullptr && group->module->attachment == nullptr) return {};
  return group->source->describe(*group, index);
}

void Function::SetGate(uint32_t gate) const {
  Publish(entry().gate, gate);
  if (group->source->gate_changed != nullptr && group->module->attachment != nullptr) {
    group->source->gate_changed(*group, index);
  }
}

Function FunctionWithId(uint32_t id) {
  size_t low = 0;
  for (size_t high = groups.size(); high - low > 1;) {
    const size_t middle = (low + high) / 2;
    (groups[middle]->first_id <= id ? low : high) = middle;
  }
  return {groups[low], id - groups[low]->first_id};
}

}  // namespace callspan::runtime
