// SPDX-License-Identifier: Apache-2.0
#include "runtime/functions/added_functions.h"

namespace callspan::runtime {
namespace {

// The context of a group. Module::groups holds the latest, which is being filled.
struct Batch {
  static constexpr uint32_t kSize = 64;

  FunctionDescription functions[kSize];
  uint32_t count = 0;
};

FunctionDescription Describe(const FunctionGroup& group, uint32_t index) {
  return static_cast<const Batch*>(group.context)->functions[index];
}

constexpr FunctionSource kLibrarySource = {format::FrontEnd::kLibrary, Describe, nullptr};
constexpr FunctionSource kAddressSource = {format::FrontEnd::kOther, Describe, nullptr};

uint32_t Add(Module& module, const FunctionSource& source,
             const FunctionDescription& function) CALLSPAN_LOCKED {
  FunctionGroup*& group = module.group(source.front_end);
  auto* batch = group != nullptr ? static_cast<Batch*>(const_cast<void*>(group->context)) : nullptr;
  if (batch == nullptr || batch->count == Batch::kSize) {
    batch = state.arena.Make<Batch>();
    group = batch != nullptr ? NewFunctionGroup(&module, Batch::kSize, &source, batch) : nullptr;
    if (group == nullptr) return 0;
  }
  batch->functions[batch->count] = function;
  return group->first_id + batch->count++;
}

}  // namespace

uint32_t AddLibraryFunction(Module& module, const char* symbol) {
  return Add(module, kLibrarySource, {.symbol = symbol});
}

uint32_t AddFunctionByAddress(Module& module, uint64_t address) {
  return Add(module, kAddressSource, {.address = address});
}

}  // namespace callspan::runtime
