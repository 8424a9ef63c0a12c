// SPDX-License-Identifier: Apache-2.0
// The executables and libraries that the process has loaded.
#ifndef CALLSPAN_RUNTIME_MODULES_MODULE_LIST_H_
#define CALLSPAN_RUNTIME_MODULES_MODULE_LIST_H_

#include <stdint.h>

#include "runtime/abi/attachment.h"
#include "runtime/abi/mailbox.h"
#include "runtime/format/records.h"
#include "runtime/os/address_map.h"
#include "runtime/os/elf_notes.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

struct CodeOwner;
struct FunctionGroup;

// Never freed. A library that is loaded again gets the same Module, so the file does not grow.
struct Module {
  static constexpr uint32_t kMaxBuildIdSize = 32;

  FunctionGroup*& group(format::FrontEnd front_end) { return groups[static_cast<int>(front_end)]; }
  FunctionGroup* group(format::FrontEnd front_end) const {
    return groups[static_cast<int>(front_end)];
  }

  const char* path;
  uint8_t build_id[kMaxBuildIdSize];
  uint32_t build_id_size;
  uint32_t file_id;  // See ModuleRecords.
  bool was_sampled;  // Since it got that id.
  FunctionGroup* groups[format::kFrontEndCount];
  AddressMap<CodeOwner*> code_owners;  // By where each function starts in the file.
  // Set while a module with probes is loaded.
  const abi::Attachment* attachment;
  LoadedImage image;
  abi::RecordRange record_range;
};

// `name` is as the loader gives it: empty for the program. These give null if there is no memory.
Module* InternModule(const char* name, Note build_id) CALLSPAN_LOCKED;
Module* AttachModule(const abi::Attachment& attachment) CALLSPAN_LOCKED;

const ArenaVector<Module*>& AllModules() CALLSPAN_LOCKED;

// The executable, with a bias of zero whatever its own is.
LoadedImage ProgramHeaders();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_MODULES_MODULE_LIST_H_
