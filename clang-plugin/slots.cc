// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/slots.h"

#include <array>

#include "clang-plugin/function_records.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/DJB.h"
#include "runtime/abi/probes.h"

namespace callspan::plugin {
namespace {

// How many callees of one caller use each slot.
using SlotLoads = std::array<uint32_t, abi::kSlots>;

// For each function, the indices of its callers.
using Callers = llvm::DenseMap<const llvm::Function*, llvm::SmallVector<uint32_t, 2>>;

uint16_t HashedSlot(const llvm::Function& function) {
  // The product mixes the bits, for 33 and kSlots have a common factor.
  const uint32_t hash = llvm::djbHash(SymbolOf(function)) * 0x9e3779b1U;
  return (hash >> 16) % abi::kSlots;
}

bool IsRarelyMade(const llvm::CallBase& call) {
  return call.doesNotReturn() || call.hasFnAttr(llvm::Attribute::Cold);
}

Callers FindCallers(llvm::ArrayRef<llvm::Function*> functions) {
  Callers callers;
  for (uint32_t caller = 0; caller < functions.size(); ++caller) {
    for (const llvm::Instruction& instruction : llvm::instructions(*functions[caller])) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr || call->getCalledFunction() == nullptr || IsRarelyMade(*call)) continue;
      auto& known = callers[call->getCalledFunction()];
      if (known.empty() || known.back() != caller) known.push_back(caller);
    }
  }
  // One more caller stands for all indirect calls, to spread the likely targets.
  for (const llvm::Function* function : functions) {
    if (function->hasAddressTaken()) callers[function].push_back(functions.size());
  }
  return callers;
}

uint16_t LeastUsedSlot(llvm::ArrayRef<uint32_t> callers, llvm::ArrayRef<SlotLoads> loads,
                       uint16_t preferred) {
  SlotLoads sum = {};
  for (const uint32_t caller : callers) {
    for (uint32_t slot = 0; slot < abi::kSlots; ++slot) sum[slot] += loads[caller][slot];
  }
  uint16_t best = preferred;
  for (uint32_t step = 1; step < abi::kSlots; ++step) {
    const uint16_t slot = (preferred + step) % abi::kSlots;
    if (sum[slot] < sum[best]) best = slot;
  }
  return best;
}

}  // namespace

std::vector<uint16_t> AssignSlots(llvm::ArrayRef<llvm::Function*> functions) {
  Callers callers = FindCallers(functions);
  std::vector<SlotLoads> loads(functions.size() + 1);
  std::vector<uint16_t> slots(functions.size());
  // Shared functions go first: all copies must agree with the one record, so they have no choice.
  for (const bool shared : {true, false}) {
    for (size_t i = 0; i < functions.size(); ++i) {
      const llvm::Function& function = *functions[i];
      if (IsEmittedElsewhereToo(function) != shared) continue;
      const llvm::ArrayRef<uint32_t> its_callers = callers[&function];
      slots[i] = HashedSlot(function);
      if (!shared) slots[i] = LeastUsedSlot(its_callers, loads, slots[i]);
      for (const uint32_t caller : its_callers) ++loads[caller][slots[i]];
    }
  }
  return slots;
}

}  // namespace callspan::plugin
