// SPDX-License-Identifier: Apache-2.0
#include "runtime/libcalls/library_values.h"

#include "runtime/libcalls/prototypes.h"
#include "runtime/os/address_map.h"
#include "runtime/values/record_values.h"

namespace callspan::runtime {
namespace {

#ifdef __x86_64__
constexpr uint32_t kResultRegister = 6;
#else
constexpr uint32_t kResultRegister = 0;
#endif

AddressMap<ValuePlan*> library_plans;  // By id.

// Integers and floats each take the next register of their own kind.
void RecordRegisters(ValuePlan& plan, const ValueList& list, const uint64_t* integers,
                     const uint64_t* floats, uintptr_t frame) {
  uint64_t words[format::kMaxArguments];
  for (uint32_t i = 0; i < list.count; ++i)
    words[i] = list.shapes[i].type == format::ValueType::kFloat ? *floats++ : *integers++;
  RecordValues(plan, list, {words}, frame, Progress::kNone);
}

}  // namespace

void PlanLibraryValues(uint32_t id, const char* symbol, select::Candidate& candidate) {
  const char* signature =
      state.options.value_functions.is_set() ? LibrarySignature(symbol) : nullptr;
  if (signature == nullptr || !state.options.value_functions.Matches(candidate)) return;
  if (ValuePlan* plan = NewValuePlan(id, signature)) library_plans.Add(state.arena, id, plan);
}

void RecordLibraryArguments(uint32_t id, const uint64_t* integers, const uint64_t* floats,
                            uintptr_t frame) {
  if (ValuePlan* const* plan = library_plans.Find(id))
    RecordRegisters(**plan, (*plan)->arguments, integers, floats, frame);
}

void RecordLibraryResult(uint32_t id, const uint64_t* integers, const uint64_t* floats,
                         uintptr_t frame) {
  if (ValuePlan* const* plan = library_plans.Find(id))
    RecordRegisters(**plan, (*plan)->result, integers + kResultRegister, floats, frame);
}

}  // namespace callspan::runtime
