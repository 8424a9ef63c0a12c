// SPDX-License-Identifier: Apache-2.0
// How the stub in each module reaches the process's one runtime. Each side first checks the other's
// version.
#ifndef CALLSPAN_RUNTIME_ABI_ATTACHMENT_H_
#define CALLSPAN_RUNTIME_ABI_ATTACHMENT_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/probes.h"
#include "runtime/abi/xray_sleds.h"

struct callspan_function;

namespace callspan::abi {

// The runtime is found by an ELF note, so no symbol has to be exported. The note holds the distance
// from itself to the Runtime, as an int32_t. A runtime that is linked in counts only in the
// program itself, since a library may be unloaded.
inline constexpr char kNoteOwner[] = "callspan";
inline constexpr uint32_t kNoteLinkedRuntime = 1;
inline constexpr uint32_t kNoteSharedRuntime = 2;

inline constexpr char kSharedRuntimeName[] = "libcallspan.so";

// The link of a shared library gives the stub the path of that file, since an rpath would change
// where the library looks for others. The path is spelt in the values of absolute symbols: this
// prefix with 1, 2 and so on holds eight bytes each, up to a NUL; with 0, it holds zero.
inline constexpr char kRuntimePathSymbol[] = "__callspan_path_";
inline constexpr size_t kRuntimePathWords = 32;

// Who defines the module's hooks for -finstrument-functions.
enum class HookOwner : size_t { kNobody, kStub, kProgram };

// Lives as long as its module is loaded.
struct Attachment {
  uint32_t version;  // kProbeVersion
  ModuleState* module;
  LivePage* live_page;
  size_t live_page_size;
  ProbeRecord* records;
  ProbeRecord* records_end;
  // As dl_iterate_phdr gives them.
  const char* name;
  uintptr_t bias;
  const void* headers;
  size_t header_count;
  HookOwner hook_owner;
  const Sled* sleds;
  const Sled* sleds_end;
  void (*sled_entry_stub)();
  void (*sled_exit_stub)();
};

struct Runtime {
  uint32_t version;  // kProbeVersion
  void (*attach)(const Attachment* attachment, char** environment);
  void (*detach)(const Attachment* attachment);
  // As in <callspan/callspan.h>.
  int (*configure)(const char* const* settings);
  int (*start)();
  int (*stop)();
  int (*is_recording)();
  int (*save)(const char* path);
  int (*drop)();
  uintptr_t (*span_begin)(const char* name, uintptr_t scope);
  void (*span_end)(uintptr_t span);
  uint64_t (*task_begin)(const char* name);
  void (*task_enter)(uint64_t task);
  void (*task_leave)(uint64_t task);
  void (*task_end)(uint64_t task);
  uint64_t (*task_current)();
  void (*marker)(const char* text);
  void (*label_session)(const char* text);
  int (*visit_functions)(void (*visit)(const callspan_function*, void*), void* context);
  // A new thread is about to run its routine.
  void (*begin_thread)();
  // A module has been relocated, and is about to run its constructors.
  void (*module_loaded)();
};

}  // namespace callspan::abi

#endif  // CALLSPAN_RUNTIME_ABI_ATTACHMENT_H_
