// SPDX-License-Identifier: Apache-2.0
#include "runtime/values/value_plan.h"

#include "runtime/select/text.h"
#include "runtime/values/value_encoding.h"

namespace callspan::runtime {
namespace {

using format::ValueShape;
using format::ValueType;
using select::Text;

bool IsNamedAsString(Text name) {
  for (Text rest = state.options.value(format::Variable::kValueStrings); !rest.empty();) {
    const size_t size = rest.Span(select::IsWordChar);
    if (size != 0 && rest.First(size) == name) return true;
    rest = rest.From(size + 1);
  }
  return false;
}

void AddValue(Text line, Text name, ValueList& list) {
  ValueShape shape = {static_cast<ValueType>(line[0]), line[1], line[2]};
  if (shape.type == ValueType::kNone || list.count == format::kMaxArguments) return;
  if (shape.type == ValueType::kPointer && IsNamedAsString(name)) shape.type = ValueType::kCString;
  list.shifts[list.count] =
      SpareBits(shape) | (shape.type == ValueType::kSigned ? kShiftIsSigned : 0);
  list.shapes[list.count++] = shape;
  list.words += shape.words();
  list.reads_memory |= format::IsString(shape.type) || shape.place == format::kByReference;
  list.plain_words = list.reads_memory || list.words != list.count ? 0 : list.count;
}

}  // namespace

ValuePlan* NewValuePlan(uint32_t id, const char* signature) {
  auto* plan = state.arena.New<ValuePlan>();
  if (plan == nullptr) return nullptr;
  plan->id = id;
  plan->signature = signature;
  plan->arguments.kind = format::EventKind::kArguments;
  plan->result.kind = format::EventKind::kResult;
  Text rest = signature;
  AddValue(rest, "result", plan->result);
  for (rest = rest.From(rest.Find('\n') + 1); !rest.empty();
       rest = rest.From(rest.Find('\n') + 1)) {
    const Text name = rest.From(sizeof(ValueShape));
    AddValue(rest, name.First(name.Span(select::IsWordChar)), plan->arguments);
  }
  return plan;
}

}  // namespace callspan::runtime
