// SPDX-License-Identifier: Apache-2.0
#include "runtime/modules/module_list.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>

#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

ArenaVector<Module*> modules CALLSPAN_GUARDED;

bool HasDirectory(const char* name) {
  while (*name != '\0' && *name != '/') ++name;
  return *name == '/';
}

// As in `ld.so ./app`: the program wants a loader, yet the kernel has loaded none. /proc/self/exe
// is then the loader, which has put the program's own headers and name in the auxiliary vector.
bool WasStartedByLoader() {
  return FindSegment(ProgramHeaders(), PT_INTERP) != nullptr && getauxval(AT_BASE) == 0;
}

const char* AbsolutePath(const char* name) CALLSPAN_LOCKED {
  static char text[PATH_MAX];
  static TextBuffer<PATH_MAX> path;
  path.Truncate(0);
  if (name[0] == '\0') {
    const long size = Syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", text, sizeof(text));
    if (size > 0 && !WasStartedByLoader()) return path.Add(text, size).c_str();
    name = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  } else if (strncmp(name, "linux-vdso", strlen("linux-vdso")) == 0 && !HasDirectory(name)) {
    return name;
  }
  if (name[0] == '/') return name;
  if (Syscall(SYS_getcwd, text, sizeof(text)) > 0) path.Add(text).Add('/');
  return path.Add(strncmp(name, "./", 2) == 0 ? name + 2 : name).c_str();
}

Module* AddModule(const char* path, Note build_id) CALLSPAN_LOCKED {
  Module* module = state.arena.New<Module>();
  if (module == nullptr || !modules.Append(state.arena, module)) return nullptr;
  module->path = path;
  module->build_id_size = build_id.size;
  memcpy(module->build_id, build_id.data, build_id.size);
  return module;
}

}  // namespace

Module* InternModule(const char* name, Note build_id) {
  const char* path = AbsolutePath(name);
  build_id.size = Min(build_id.size, Module::kMaxBuildIdSize);
  for (Module* module : modules) {
    if (module->build_id_size == build_id.size &&
        memcmp(module->build_id, build_id.data, build_id.size) == 0 &&
        strcmp(module->path, path) == 0) {
      return module;
    }
  }
  return AddModule(state.arena.Copy(path), build_id);
}

Module* AttachModule(const abi::Attachment& attachment) {
  const LoadedImage image = {attachment.bias, static_cast<const Elf64_Phdr*>(attachment.headers),
                             attachment.header_count};
  Module* module = InternModule(attachment.name, FindBuildId(image));
  // The same file in a second namespace, or, for all we know, another build of it.
  if (module != nullptr && (module->attachment != nullptr ||
                            (module->build_id_size == 0 && module->image.headers != nullptr))) {
    module = AddModule(module->path, {module->build_id, module->build_id_size});
  }
  if (module == nullptr) return nullptr;
  module->image = image;
  module->attachment = &attachment;
  return module;
}

LoadedImage ProgramHeaders() {
  return {0, reinterpret_cast<const Elf64_Phdr*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM)};
}

const ArenaVector<Module*>& AllModules() { return modules; }

}  // namespace callspan::runtime
