// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/function_table.h"

#include "runtime/core/gate.h"
#include "runtime/core/process_state.h"
#include "runtime/core/record_log.h"
#include "runtime/core/selection.h"

namespace callspan::runtime {
namespace {

ArenaVector<FunctionGroup*> groups;
ArenaVector<CalledFunction> called;
uint32_t next_id = 1;

FunctionGroup& GroupOf(uint32_t id) {
  size_t low = 0;
  for (size_t high = groups.size(); high - low > 1;) {
    const size_t middle = (low + high) / 2;
    (groups[middle]->first_id <= id ? low : high) = middle;
  }
  return *groups[low];
}

FunctionDescription Describe(const FunctionGroup& group, uint32_t index) {
  // A forked child may inherit a frame of a library that has since been unloaded.
  if (group.module != nullptr && group.module->attachment == nullptr) return {};
  return group.source->describe(group, index);
}

uint32_t WriteRecord(FunctionGroup& group, uint32_t index) {
  FunctionEntry& entry = group.entries[index];
  if (entry.file_id != 0) return entry.file_id;

  const FunctionDescription description = Describe(group, index);
  format::FunctionRecord record{};
  record.id = static_cast<uint32_t>(called.size()) + 1;
  record.kind = description.kind;
  record.module = group.module != nullptr ? FileIdOf(*group.module) : 0;
  record.line = description.line;
  record.address = description.address;
  if (!called.Append(state.arena, {&group, index, description.kind, nullptr, nullptr})) return 0;
  called.end()[-1].record = AppendRecord(record, {description.symbol, description.file});
  if (called.end()[-1].record == nullptr) {
    called.Truncate(record.id - 1);
    return 0;
  }
  return entry.file_id = record.id;
}

// All of one function's, which are adjacent, so that a reader also knows those that never run.
void WriteStatementsAround(FunctionGroup& group, uint32_t index) {
  const char* symbol = Describe(group, index).symbol;
  const auto is_sibling = [&](uint32_t other) {
    const FunctionDescription description = Describe(group, other);
    return !description.absent && description.kind == format::FunctionKind::kLine &&
           description.symbol == symbol;
  };
  while (index > 0 && is_sibling(index - 1)) --index;
  while (index < group.count && is_sibling(index) && WriteRecord(group, index) != 0) ++index;
}

}  // namespace

FunctionGroup* AddFunctionGroup(Module* module, uint32_t count, const FunctionSource* source,
                                const void* context) {
  const bool fits = count <= kMaxFunctionId + 1 - next_id;
  auto* entries = fits ? state.arena.New<FunctionEntry>(count) : nullptr;
  auto* group = entries != nullptr ? state.arena.New<FunctionGroup>() : nullptr;
  if (group != nullptr) *group = {next_id, count, module, source, context, entries};
  if (group == nullptr || !groups.Append(state.arena, group)) {
    static bool warned = false;
    if (!warned) {
      Warn("too_many_functions",
           "some functions are not recorded: there are over 8 million, or no memory is left");
    }
    warned = true;
    return nullptr;
  }
  next_id += count;
  SelectFunctions(*group);
  return group;
}

uint32_t FileIdOfFunction(uint32_t id) {
  FunctionGroup& group = GroupOf(id);
  const uint32_t index = id - group.first_id;
  if (group.entries[index].file_id != 0) return group.entries[index].file_id;
  if (Describe(group, index).kind == format::FunctionKind::kLine)
    WriteStatementsAround(group, index);
  return WriteRecord(group, index);
}

const ArenaVector<CalledFunction>& CalledFunctions() { return called; }

void SetGate(const CalledFunction& function, uint32_t gate) {
  const FunctionGroup& group = *function.group;
  Publish(group.entries[function.index].gate, gate);
  if (group.source->gate_changed != nullptr && group.module->attachment != nullptr) {
    group.source->gate_changed(group, function.index);
  }
}

void ForgetFunctionRecords() {
  for (const CalledFunction& function : called) function.group->entries[function.index].file_id = 0;
  called.Truncate(0);
}

}  // namespace callspan::runtime
