// SPDX-License-Identifier: Apache-2.0
// The executables and libraries that the process has loaded. All of it needs the process's lock.
#ifndef CALLSPAN_RUNTIME_CORE_MODULE_LIST_H_
#define CALLSPAN_RUNTIME_CORE_MODULE_LIST_H_

#include <stdint.h>

#include "runtime/abi/attachment.h"
#include "runtime/os/elf_notes.h"
#include "runtime/os/memory.h"

namespace callspan::runtime {

struct FunctionGroup;

enum FrontEndIndex : uint8_t { kPassFrontEnd, kFunctionsFrontEnd, kXrayFrontEnd, kFrontEndCount };

// Never freed. A library that is loaded again gets the same Module, so the file does not grow.
struct Module {
  const char* path;
  uint8_t build_id[32];
  uint32_t build_id_size;
  uint32_t file_id;
  FunctionGroup* groups[kFrontEndCount];
  // Set while an instrumented module is loaded.
  const abi::Attachment* attachment;
  LoadedImage image;
};

// `name` is as the loader gives it: empty for the program. Null if there is no memory.
Module* InternModule(const char* name, const LoadedImage& image);
Module* InternModule(const char* path, Note build_id);

const ArenaVector<Module*>& AllModules();

// Writes the module's record if this file lacks it. Zero if there is no room.
uint32_t FileIdOf(Module& module);

void ForgetModuleRecords();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_MODULE_LIST_H_
