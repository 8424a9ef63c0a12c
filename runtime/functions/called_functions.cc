// SPDX-License-Identifier: Apache-2.0
#include "runtime/functions/called_functions.h"

namespace callspan::runtime {

// An id that the list does not confirm is from another recording, such as a forked child's
// parent's.
bool CalledFunctions::IsWritten(Function function) const {
  const uint32_t id = function.entry().file_id;
  return id - 1 < size() && &(*this)[id].entry() == &function.entry();
}

uint32_t CalledFunctions::Write(Function function) {
  if (IsWritten(function)) return function.entry().file_id;
  const FunctionDescription description = function.Describe();
  format::FunctionRecord record{};
  record.id = size() + 1;
  record.kind = description.kind;
  record.front_end = function.front_end();
  record.module =
      function.group->module != nullptr ? modules_.FileIdOf(*function.group->module) : 0;
  record.line = description.line;
  record.address = description.address;
  if (!called_.Reserve(state.arena)) return 0;
  const format::FunctionRecord* stored =
      records_.Append(record, {description.symbol, description.file});
  if (stored == nullptr) return 0;
  called_.AppendReserved({function, stored, nullptr});
  return function.entry().file_id = record.id;
}

// All the statements of one function, which are adjacent, so that a reader also knows those that
// never run.
void CalledFunctions::WriteStatementsAround(Function statement) {
  const char* symbol = statement.Describe().symbol;
  FunctionGroup* group = statement.group;
  const auto is_sibling = [&](uint32_t index) {
    const FunctionDescription description = Function{group, index}.Describe();
    return !description.absent && description.kind == format::FunctionKind::kLine &&
           description.symbol == symbol;
  };
  uint32_t index = statement.index;
  while (index > 0 && is_sibling(index - 1)) --index;
  while (index < group->count && is_sibling(index) && Write({group, index}) != 0) ++index;
}

uint32_t CalledFunctions::FileIdOf(Function function) {
  if (!IsWritten(function) && function.Describe().kind == format::FunctionKind::kLine) {
    WriteStatementsAround(function);
  }
  return Write(function);
}

}  // namespace callspan::runtime
