// SPDX-License-Identifier: Apache-2.0
#include "runtime/callers/code_owners.h"

#include "runtime/os/own_code.h"

namespace callspan::runtime {

constinit CodeReader* read_code_owner = nullptr;

namespace {

CodeOwner* FindOrAddOwner(Module& module, uintptr_t start) {
  if (CodeOwner* const* known = module.code_owners.Find(start)) return *known;
  const MutexLock lock(live.mutex);
  if (CodeOwner* const* known = module.code_owners.Find(start)) return *known;
  auto* owner = state.arena.New<CodeOwner>();
  if (owner == nullptr) return nullptr;
  *owner = {.id = 0, .caller_gate = 0, .module = &module, .start = start, .bytes_read = 0};
  return module.code_owners.Add(state.arena, start, owner) ? owner : nullptr;
}

}  // namespace

CodeOwner* OwnerOf(const Mapping& mapping, uintptr_t address, const FrameRules& rules) {
  Module& module = *mapping.module;
  const bool has_probes = module.group(format::FrontEnd::kPass) != nullptr;
  if ((!has_probes && !state.options.RebindsImports()) || IsRuntimeCode(address)) return nullptr;
  const uintptr_t start = address - rules.offset_in_function;
  CodeOwner* owner = FindOrAddOwner(module, start - mapping.bias);
  if (owner == nullptr || !has_probes || LoadShared(owner->id) != 0) return owner;
  // An earlier walk may have met this code before its probe.
  const uintptr_t bytes = Min(address - start, kLongestPrologueBytes);
  if (bytes <= LoadShared(owner->bytes_read)) return owner;
  const MutexLock lock(live.mutex);
  if (read_code_owner == nullptr || owner->id != 0) return owner;
  Publish(owner->bytes_read, bytes);
  if (const uint32_t id = read_code_owner(module, start, start + bytes)) Publish(owner->id, id);
  return owner;
}

}  // namespace callspan::runtime
