// SPDX-License-Identifier: Apache-2.0
#include "runtime/libcalls/library_functions.h"

#include <string.h>
#include <sys/auxv.h>

#include "runtime/functions/added_functions.h"
#include "runtime/functions/selection.h"
#include "runtime/libcalls/library_values.h"
#include "runtime/libcalls/unsafe_returns.h"
#include "runtime/os/hash.h"
#include "runtime/select/candidate.h"

namespace callspan::runtime {
namespace {

// By a hash of the module and the name, or the next free number after it.
AddressMap<LibraryFunction*> functions CALLSPAN_GUARDED;

uintptr_t KeyOf(const Module* module, const char* symbol) {
  return MixText(reinterpret_cast<uintptr_t>(module), symbol) >> 1 | 1;
}

// A module's calls of itself or of the program are no calls into a library. Nor are those between
// the parts of the C library, or those that compilers make to reach thread-local variables.
bool IsLibraryCall(const ImportedFunction& imported) {
  const LinkedModule& library = *imported.definition.module;
  return &library != &imported.importer && !library.is_program() &&
         !library.Contains(getauxval(AT_BASE)) &&
         strcmp(imported.symbol.version, "GLIBC_PRIVATE") != 0 &&
         !IsCalledByInstrumentation(imported.symbol.name);
}

// While an exception is on its way, the calls that it has left are still on the stack. A recorded
// call from there would open them again.
bool IsUnwinder(const LinkedModule& module) {
  return !module.is_program() &&
         module.dynamic.FindDefinition({"_Unwind_RaiseException", nullptr}) != nullptr;
}

LibraryFunction* Add(Module& module, const char* name, options::Choice choice) CALLSPAN_LOCKED {
  const char* symbol = state.arena.Copy(name);
  auto* function = symbol[0] != '\0' ? state.arena.New<LibraryFunction>() : nullptr;
  const uint32_t id = function != nullptr ? AddLibraryFunction(module, symbol) : 0;
  if (id == 0) return nullptr;
  FunctionEntry& entry = FunctionWithId(id).entry();
  entry.gate = GateFor({}, id, choice);
  // A walk of the stack knows its calls by their thunks.
  entry.has_code = true;
  *function = {&entry, id, Return::kUnsettled, &module, symbol, 0, 0};
  return function;
}

// Naming a module may take system calls, and a library's functions come in runs.
Module* ModuleOf(const LinkedModule& library) CALLSPAN_LOCKED {
  static Module* latest = nullptr;
  const Note id = FindBuildId(library.image);
  if (latest == nullptr || strcmp(latest->path, library.name) != 0 ||
      latest->build_id_size != id.size || memcmp(latest->build_id, id.data, id.size) != 0) {
    latest = InternModule(library.name, id);
  }
  return latest;
}

bool HasProbes(const Module& module) {
  return module.attachment != nullptr && (module.group(format::FrontEnd::kPass) != nullptr ||
                                          module.group(format::FrontEnd::kFunctions) != nullptr ||
                                          module.group(format::FrontEnd::kXray) != nullptr);
}

}  // namespace

LibraryFunction* SelectLibraryFunction(const ImportedFunction& imported) {
  if (!IsLibraryCall(imported) || IsUnwinder(imported.importer)) return nullptr;
  const char* name = imported.symbol.name;
  const LinkedModule& library = *imported.definition.module;
  select::Candidate candidate(name, "", library.name);
  if (!state.options.libcalls.Matches(candidate)) return nullptr;
  const options::Choice choice = state.options.Choose(candidate, true);
  Module* module = choice.selected ? ModuleOf(library) : nullptr;
  if (module == nullptr) return nullptr;

  LibraryFunction* function = nullptr;
  uintptr_t key = KeyOf(module, name);
  for (; function == nullptr && functions.Find(key) != nullptr; ++key) {
    LibraryFunction* known = *functions.Find(key);
    if (known->module == module && strcmp(known->symbol, name) == 0) function = known;
  }
  if (function == nullptr) {
    function = Add(*module, name, choice);
    if (function == nullptr || !functions.Add(state.arena, key, function)) return nullptr;
    PlanLibraryValues(function->id, name, candidate);
  }
  const Elf64_Sym& symbol = *imported.definition.symbol;
  function->address = library.image.bias + symbol.st_value;
  function->size = ELF64_ST_TYPE(symbol.st_info) == STT_FUNC ? symbol.st_size : 0;
  return function;
}

void Settle(LibraryFunction& function) {
  if (function.treatment != Return::kUnsettled) return;
  if (HasProbes(*function.module)) FunctionWithId(function.id).SetGate(0);
  const bool is_unsafe =
      HasUnusualReturn(function.symbol) || ReadsItsReturnAddress(function.address, function.size);
  Publish(function.treatment, is_unsafe ? Return::kIgnored : Return::kAwaited);
}

}  // namespace callspan::runtime
