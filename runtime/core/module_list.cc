// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/module_list.h"

#include <limits.h>
#include <string.h>

#include "runtime/core/process_state.h"
#include "runtime/core/record_log.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

ArenaVector<Module*> modules;
uint32_t modules_in_file = 0;

const char* AbsolutePath(const char* name) {
  static char text[PATH_MAX];
  static TextBuffer<PATH_MAX> path;
  if (name[0] == '/') return name;
  path.Truncate(0);
  if (name[0] == '\0') {
    const long size = Syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", text, sizeof(text));
    return path.Add(text, Max(size, 0L)).c_str();
  }
  if (Syscall(SYS_getcwd, text, sizeof(text)) > 0) path.Add(text).Add('/');
  return path.Add(strncmp(name, "./", 2) == 0 ? name + 2 : name).c_str();
}

}  // namespace

Module* InternModule(const char* name, const LoadedImage& image) {
  Module* module = InternModule(AbsolutePath(name), FindBuildId(image));
  if (module == nullptr) return nullptr;
  // The same file in a second namespace, or, for all we know, another build of it.
  if (module->attachment != nullptr ||
      (module->build_id_size == 0 && module->image.headers != nullptr)) {
    Module* other = state.arena.New<Module>();
    if (other == nullptr || !modules.Append(state.arena, other)) return nullptr;
    other->path = module->path;
    other->build_id_size = module->build_id_size;
    memcpy(other->build_id, module->build_id, sizeof(other->build_id));
    module = other;
  }
  module->image = image;
  return module;
}

Module* InternModule(const char* path, Note build_id) {
  const uint32_t size = Min<uint32_t>(build_id.size, sizeof(Module::build_id));
  for (Module* module : modules) {
    if (module->build_id_size == size && memcmp(module->build_id, build_id.data, size) == 0 &&
        strcmp(module->path, path) == 0) {
      return module;
    }
  }
  Module* module = state.arena.New<Module>();
  if (module == nullptr || !modules.Append(state.arena, module)) return nullptr;
  module->path = state.arena.Copy(path);
  module->build_id_size = size;
  memcpy(module->build_id, build_id.data, size);
  return module;
}

const ArenaVector<Module*>& AllModules() { return modules; }

uint32_t FileIdOf(Module& module) {
  if (module.file_id != 0) return module.file_id;
  format::ModuleRecord record{};
  record.id = modules_in_file + 1;
  record.build_id_size = module.build_id_size;
  memcpy(record.build_id, module.build_id, sizeof(record.build_id));
  if (AppendRecord(record, {module.path}) == nullptr) return 0;
  return module.file_id = ++modules_in_file;
}

void ForgetModuleRecords() {
  modules_in_file = 0;
  for (Module* module : modules) module->file_id = 0;
}

}  // namespace callspan::runtime
