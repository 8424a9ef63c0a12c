// SPDX-License-Identifier: Apache-2.0
#include "runtime/callers/code_owners.h"

namespace callspan::runtime {

CodeOwner* OwnerOf(const Mapping& mapping, uintptr_t address, const FrameRules& rules) {
  Module& module = *mapping.module;
  if (module.group(format::FrontEnd::kPass) == nullptr) return nullptr;
  const uintptr_t start = address - rules.offset_in_function - mapping.bias;
  if (CodeOwner* const* known = module.code_owners.Find(start)) return *known;
  const MutexLock lock(live.mutex);
  if (CodeOwner* const* known = module.code_owners.Find(start)) return *known;
  auto* owner = state.arena.New<CodeOwner>();
  return owner != nullptr && module.code_owners.Add(state.arena, start, owner) ? owner : nullptr;
}

}  // namespace callspan::runtime
