// SPDX-License-Identifier: Apache-2.0
// Names for the front ends that know a function only by its address. They are copied from the
// module's file when it loads, since the file may be replaced later. Their source files are read
// only if a `file:` selector needs them: the tools find files and lines for themselves.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_NAMES_FUNCTION_NAMES_H_
#define CALLSPAN_RUNTIME_FRONTENDS_NAMES_FUNCTION_NAMES_H_

#include <stdint.h>

#include "runtime/elf/module_file.h"
#include "runtime/functions/function_table.h"
#include "runtime/os/address_map.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Zeroed memory is an empty list. Addresses are as in the module's file.
class FunctionNames {
 public:
  enum class Scope { kAdded, kAllSymbols };

  // Returns false if there is no memory.
  bool Add(uint64_t address) CALLSPAN_LOCKED;
  // Reads the module's file or its debug file, and warns if selectors need what is not there. Not
  // for hooks.
  void Load(const Module& module, Scope scope) CALLSPAN_LOCKED;
  // Applies the selectors, as AddFunctionGroup does.
  FunctionGroup* AddGroup(Module* module, format::FrontEnd front_end) const CALLSPAN_LOCKED;

  uint32_t size() const { return static_cast<uint32_t>(functions_.size()); }
  // Null if there is no such function.
  const uint32_t* IndexOf(uint64_t address) const { return indexes_.Find(address); }

 private:
  struct Function {
    uint64_t address;
    const char* symbol;
    const char* file;
    bool global;
  };

  static FunctionDescription Describe(const FunctionGroup& group, uint32_t index);
  void LoadOnThisStack(const Module& module, Scope scope) CALLSPAN_LOCKED;
  bool ReadSymbols(select::Text table, select::Text strings, Scope scope) CALLSPAN_LOCKED;
  bool ReadSourceFiles(const ModuleFile& file) CALLSPAN_LOCKED;

  ArenaVector<Function> functions_;
  AddressMap<uint32_t> indexes_;
};

// A group for one function that no list holds. Null if there is no room.
FunctionGroup* AddLoneFunction(Module* module, uint64_t address,
                               const char* symbol) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_NAMES_FUNCTION_NAMES_H_
