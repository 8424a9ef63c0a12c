// SPDX-License-Identifier: Apache-2.0
#include "runtime/callers/code_owners.h"

#include "runtime/os/own_code.h"

namespace callspan::runtime {

constinit CodeReader* read_code_owner = nullptr;

CodeOwner* OwnerOf(const Mapping& mapping, uintptr_t address, const FrameRules& rules) {
  Module& module = *mapping.module;
  if ((module.group(format::FrontEnd::kPass) == nullptr && !state.options.RebindsImports()) ||
      IsRuntimeCode(address))
    return nullptr;
  const uintptr_t start = address - rules.offset_in_function - mapping.bias;
  if (CodeOwner* const* known = module.code_owners.Find(start)) return *known;
  const MutexLock lock(live.mutex);
  if (CodeOwner* const* known = module.code_owners.Find(start)) return *known;
  auto* owner = state.arena.New<CodeOwner>();
  if (owner == nullptr) return nullptr;
  *owner = {.id = 0, .caller_gate = 0, .module = &module, .start = start};
  if (read_code_owner != nullptr)
    owner->id = read_code_owner(module, mapping.bias + start, address);
  return module.code_owners.Add(state.arena, start, owner) ? owner : nullptr;
}

}  // namespace callspan::runtime
