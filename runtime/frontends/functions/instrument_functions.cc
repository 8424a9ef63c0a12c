// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/functions/instrument_functions.h"

#include "runtime/core/recording.h"
#include "runtime/elf/imports.h"
#include "runtime/frontends/functions/hook_site.h"
#include "runtime/frontends/names/function_names.h"
#include "runtime/frontends/shadow_stack/shadow_stack.h"
#include "runtime/overhead/probe_benchmark.h"
#include "runtime/overhead/probe_cost.h"

namespace callspan::runtime {
namespace {

// All that an entry needs, for the function that was first seen there.
struct KnownSite {
  uintptr_t function;
  const FunctionEntry* entry;
  HookSite site;
};

struct HookedModule {
  // By addresses in memory. Filled by the first calls, and emptied when the module is loaded again.
  AddressMap<const FunctionEntry*> entries;
  AddressMap<KnownSite> sites;

  Module* module;
  FunctionNames names;
  // Functions without a symbol, and imported ones, by the address of their code or their pointer
  // in the module's file.
  AddressMap<const FunctionEntry*> others;
};

constexpr FunctionEntry kUnselected = {};

AddressMap<HookedModule*> hooked_modules;

HookedModule* Hooked(const Module& module) {
  HookedModule* const* hooked = hooked_modules.Find(reinterpret_cast<uintptr_t>(&module));
  return hooked != nullptr ? *hooked : nullptr;
}

const FunctionEntry* FindNamed(const Module& module, uintptr_t function) {
  const HookedModule* hooked = Hooked(module);
  const FunctionGroup* group = module.group(format::FrontEnd::kFunctions);
  if (hooked == nullptr || group == nullptr || function == module.image.bias) return nullptr;
  const uint32_t* index = hooked->names.IndexOf(function - module.image.bias);
  return index != nullptr ? &group->entries[*index] : nullptr;
}

const FunctionEntry* FindOrAddEntry(HookedModule& hooked, uintptr_t function) CALLSPAN_LOCKED {
  Module& module = *hooked.module;
  if (const FunctionEntry* entry = FindNamed(module, function)) return entry;
  for (const Module* other : AllModules()) {
    if (other->attachment == nullptr) continue;
    if (const FunctionEntry* entry = FindNamed(*other, function)) return entry;
  }
  const Import import = FindImport(module.image, function);
  const uint64_t address = import.pointer != 0 ? 0 : function - module.image.bias;
  const uint64_t key = import.pointer != 0 ? import.pointer : address;
  if (const FunctionEntry* const* entry = hooked.others.Find(key)) return *entry;
  const FunctionGroup* group = AddLoneFunction(&module, address, import.symbol);
  if (group == nullptr) return &kUnselected;
  hooked.others.Add(state.arena, key, group->entries);
  return group->entries;
}

const FunctionEntry* LearnFunction(HookedModule& hooked, uintptr_t function) CALLSPAN_LOCKED {
  if (const FunctionEntry* const* known = hooked.entries.Find(function)) return *known;
  const FunctionEntry* entry = FindOrAddEntry(hooked, function);
  // The exit hook must find it too.
  return hooked.entries.Add(state.arena, function, entry) ? entry : &kUnselected;
}

KnownSite LearnSite(HookedModule& hooked, uintptr_t hook_return, uintptr_t frame_pointer,
                    const ShadowCall& call) {
  const KnownSite* known = hooked.sites.Find(hook_return);
  const FunctionEntry* const* entry = hooked.entries.Find(call.function);
  if (known != nullptr && entry != nullptr) return {call.function, *entry, known->site};
  const Exclusive exclusive;
  const KnownSite learned = {call.function, LearnFunction(hooked, call.function),
                             ReadHookSite(hooked.module->image, hook_return, frame_pointer, call)};
  if (hooked.sites.Find(hook_return) == nullptr)
    hooked.sites.Add(state.arena, hook_return, learned);
  return learned;
}

[[gnu::always_inline]] inline ShadowCall CallAt(const HookSite& site, uintptr_t function,
                                                uintptr_t return_address, uintptr_t stack_pointer,
                                                uintptr_t hook_return, uintptr_t frame_pointer) {
  const uintptr_t base = site.BaseOf(stack_pointer, frame_pointer);
  return {base,           stack_pointer,         function,
          return_address, site.ReturnSlot(base), static_cast<uint32_t>(hook_return)};
}

[[gnu::noinline]] void OnEntrySlow(uintptr_t function, uintptr_t return_address,
                                   uintptr_t stack_pointer, uintptr_t hook_return, void* context,
                                   uintptr_t frame_pointer) {
  const KnownSite known =
      LearnSite(*static_cast<HookedModule*>(context), hook_return, frame_pointer,
                CallAt({}, function, return_address, stack_pointer, hook_return, frame_pointer));
  const uint32_t gate = LoadShared(known.entry->gate);
  if (gate == 0) return;
  BeginCall(CallAt(known.site, function, return_address, stack_pointer, hook_return, frame_pointer),
            gate, known.site.MayInline(function));
}

void OnEntry(uintptr_t function, uintptr_t return_address, uintptr_t stack_pointer,
             uintptr_t hook_return, void* context, uintptr_t frame_pointer) {
  const KnownSite* known = static_cast<HookedModule*>(context)->sites.Find(hook_return);
  if (known != nullptr && known->function == function) [[likely]] {
    const uint32_t gate = LoadShared(known->entry->gate);
    if (gate == 0) {
      local.skipped_ps += CostsOf(format::FrontEnd::kFunctions).skipped_ps;
      return;
    }
    const ShadowCall call =
        CallAt(known->site, function, return_address, stack_pointer, hook_return, frame_pointer);
    if (const ShadowCall* pushed = TryPush(call, known->site.MayInline(function))) [[likely]] {
      return EnterPushed(pushed, gate);
    }
  }
  OnEntrySlow(function, return_address, stack_pointer, hook_return, context, frame_pointer);
}

void OnExit(uintptr_t function, uintptr_t return_address, uintptr_t stack_pointer,
            uintptr_t hook_return, void* context) {
  // GCC may release the frame first, and jump to the hook.
  const uintptr_t position = stack_pointer - (hook_return == return_address ? 1 : 0);
  if (TryEndCall(function, return_address, position)) return;
  const FunctionEntry* const* entry = static_cast<HookedModule*>(context)->entries.Find(function);
  if (entry != nullptr && LoadShared((*entry)->gate) != 0)
    EndCallSlow(function, return_address, position);
}

HookedModule* AddHookedModule(Module& module) CALLSPAN_LOCKED {
  auto* hooked = state.arena.New<HookedModule>();
  if (hooked == nullptr ||
      !hooked_modules.Add(state.arena, reinterpret_cast<uintptr_t>(&module), hooked))
    return nullptr;
  hooked->module = &module;
  hooked->names.Load(module, FunctionNames::Scope::kAllSymbols);
  module.group(format::FrontEnd::kFunctions) =
      hooked->names.AddGroup(&module, format::FrontEnd::kFunctions);
  return hooked;
}

void Enable(Module& module) CALLSPAN_LOCKED {
  const abi::HookOwner owner = module.attachment->hook_owner;
  if (owner == abi::HookOwner::kProgram) {
    WarnOfModule(recording().records, "own_hooks", module,
                 " defines __cyg_profile_func_enter itself, so its functions are not recorded; "
                 "remove that, or build it with --callspan-frontend=pass");
  }
  if (owner != abi::HookOwner::kStub) return;
  abi::FunctionHooks* hooks = &module.attachment->module->function_hooks;
  HookedModule* hooked = Hooked(module);
  if (hooked == nullptr && (hooked = AddHookedModule(module)) == nullptr) return;
  hooked->entries.Clear();
  hooked->sites.Clear();
  hooks->context = hooked;
  Publish(hooks->exit, OnExit);
  Publish(hooks->enter, OnEntry);
}

constinit HookedModule measured_module = {};
constinit FunctionEntry measured_entry = {};

CallCosts MeasureCosts() CALLSPAN_LOCKED {
  constexpr uintptr_t kAddress = kNear;  // Stands for every address; nothing is read from it.
  if (!measured_module.entries.Add(state.arena, kAddress, &measured_entry) ||
      !measured_module.sites.Add(state.arena, kAddress, {kAddress, &measured_entry, {}})) {
    return {};
  }
  // As in a program, each hook of the stub calls on through a pointer.
  static const volatile abi::FunctionHooks kHooks = {OnEntry, OnExit, &measured_module};
  static void (*const volatile kStubEnter)() = [] {
    kHooks.enter(kAddress, 0, kAddress, kAddress, kHooks.context, 0);
  };
  static void (*const volatile kStubExit)() = [] {
    kHooks.exit(kAddress, 0, kAddress, kAddress, kHooks.context);
  };
  return MeasureProbes({.set_gate = [](uint32_t gate) { measured_entry.gate = gate; },
                        .call =
                            [] {
                              kStubEnter();
                              kStubExit();
                            },
                        .line = nullptr,
                        .skipped_gate = 0});
}

}  // namespace

const FrontEnd kInstrumentFunctions = {format::FrontEnd::kFunctions, Enable, nullptr, MeasureCosts};

}  // namespace callspan::runtime
