// SPDX-License-Identifier: Apache-2.0
// The modules that the loader has linked, in the order in which it searches them.
#ifndef CALLSPAN_RUNTIME_IMPORTS_LINKED_MODULES_H_
#define CALLSPAN_RUNTIME_IMPORTS_LINKED_MODULES_H_

#include <stdint.h>

#include "runtime/elf/dynamic_section.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

struct LinkedModule {
  bool Contains(uintptr_t address) const { return address - start < end - start; }
  bool is_program() const { return name[0] == '\0'; }
  // Zero until the module is rebound, and then a number of its own, since a library that is loaded
  // again may get the same address. It is the unused value that ends the dynamic section.
  const Elf64_Xword& mark() const { return dynamic.terminator()->d_un.d_val; }

  const char* name;  // As the loader gives it.
  LoadedImage image;
  DynamicSection dynamic;
  uintptr_t start;
  uintptr_t end;
};

struct Definition {
  explicit operator bool() const { return module != nullptr; }
  // For an ifunc, this runs its resolver.
  uintptr_t Address() const;

  const LinkedModule* module = nullptr;
  const Elf64_Sym* symbol = nullptr;
};

// Without the vDSO, libcallspan.so, and those that another thread's dlopen has yet to relocate.
class LinkedModules {
 public:
  // Calls `work` while no module can be unloaded, under an Exclusive and on a stack of its own. The
  // caller must not hold the process's lock: a thread that holds the loader's may be waiting for
  // it.
  static void With(void (*work)(const LinkedModules& modules));

  const LinkedModule* begin() const { return modules_.begin(); }
  const LinkedModule* end() const { return modules_.end(); }

  // The first definition, or the first in a module after `after`.
  Definition Find(const SymbolName& name, const LinkedModule* after = nullptr) const;

 private:
  void Collect() CALLSPAN_LOCKED;

  ArenaVector<LinkedModule> modules_;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_LINKED_MODULES_H_
