// SPDX-License-Identifier: Apache-2.0
#include "runtime/stub/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/uio.h>
#include <unistd.h>

#include "runtime/os/arch.h"
#include "runtime/stub/find_runtime.h"

namespace callspan::stub {

abi::ModuleState module;

struct alignas(runtime::kMaxPageSize) WholeLivePage : abi::LivePage {};
[[gnu::visibility("hidden")]] WholeLivePage live_page asm("__callspan_live_page");

// The linker defines these if the section exists, which the padding record ensures.
[[gnu::visibility("hidden")]] extern abi::ProbeRecord first_record asm(
    "__start_callspan_functions");
[[gnu::visibility("hidden")]] extern abi::ProbeRecord end_of_records asm(
    "__stop_callspan_functions");

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(hidden)
extern "C" {
// Equal unless the module has sleds.
[[gnu::weak]] extern const abi::Sled __start_xray_instr_map[];
[[gnu::weak]] extern const abi::Sled __stop_xray_instr_map[];
// function_hooks.cc has the strong one. Not left undefined, which gold would not make null.
[[gnu::weak]] abi::HookOwner __callspan_hook_owner() { return abi::HookOwner::kNobody; }
// abi::kSpareHooksSymbol.
[[gnu::weak]] char __callspan_hooks_are_spare = 0;
// Only on x86-64.
[[gnu::weak]] void __callspan_sled_entry();
[[gnu::weak]] void __callspan_sled_exit();
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

// The values of abi::kRuntimePathSymbol.
[[gnu::visibility("hidden")]] extern const uint64_t kPathWords[] asm("runtime_path_words");
asm(R"(
  .pushsection .data.rel.ro, "aw"
  .balign 8
runtime_path_words:
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32
  .weak __callspan_path_\n
  .hidden __callspan_path_\n
  .quad __callspan_path_\n
  .endr
  .popsection)");
static_assert(abi::kRuntimePathWords == 32);
static_assert(offsetof(abi::ModuleState, sled_hooks) == 72, "sled_stubs_x86_64.S depends on it");

namespace {

[[gnu::used, gnu::retain, gnu::section("callspan_functions")]] abi::ProbeRecord padding_record;

abi::Attachment attachment;
bool constructed = false;

// The rest of `text`, or null. The program may have replaced libc's string functions.
const char* After(const char* prefix, const char* text) {
  for (; *prefix != '\0'; ++prefix, ++text) {
    if (*prefix != *text) return nullptr;
  }
  return text;
}

const char* FindEntry(char** environment, const char* prefix, const char* except = nullptr) {
  if (environment == nullptr || getauxval(AT_SECURE) != 0) return nullptr;
  for (; *environment != nullptr; ++environment) {
    const char* rest = After(prefix, *environment);
    if (rest != nullptr && (except == nullptr || After(except, rest) == nullptr)) return rest;
  }
  return nullptr;
}

void Say(const char* start, const char* middle, const char* end) {
  // A descriptor that closes at exec is a file that the program has opened itself.
  if (fcntl(STDERR_FILENO, F_GETFD) != 0) return;
  const auto piece = [](const char* text) {
    size_t size = 0;
    while (text[size] != '\0') ++size;
    return iovec{const_cast<char*>(text), size};
  };
  const iovec pieces[] = {piece("callspan: "), piece(start), piece(middle), piece(end)};
  [[maybe_unused]] const ssize_t written = writev(STDERR_FILENO, pieces, 4);
}

const abi::Runtime* LoadRuntime(char** environment) {
  // Naming dlopen would make the linker warn about every static program.
  auto* open = reinterpret_cast<decltype(dlopen)*>(dlsym(RTLD_DEFAULT, "dlopen"));
  const char* path = FindEntry(environment, "CALLSPAN_RUNTIME=");
  const bool is_named = path != nullptr && *path != '\0';
  if (!is_named) path = abi::kSharedRuntimeName;
  // Some linkers add the load address even to an absolute symbol.
  uint64_t linked_path[abi::kRuntimePathWords];
  for (size_t i = 0; i < abi::kRuntimePathWords; ++i)
    linked_path[i] = kPathWords[i + 1] - kPathWords[0];
  const auto load = [&](const char* file) {
    return open != nullptr && open(file, RTLD_NOW) != nullptr;
  };
  if (!load(path) &&
      (is_named || linked_path[0] == 0 || !load(reinterpret_cast<const char*>(linked_path)))) {
    const char* reason = dlerror();
    Say("cannot load the runtime: ", reason != nullptr ? reason : path,
        ". Use `callspan run`, or set CALLSPAN_RUNTIME to the path of libcallspan.so. The program "
        "runs unrecorded.\n");
  }
  return runtime::FindRuntime();
}

// For a library that dlmopen has loaded, to which dl_iterate_phdr shows only its own namespace.
// Call it from a constructor, where the loader's lock keeps the list still.
const abi::Runtime* FindRuntimeOfProgram() {
  const auto starts_with_library = [](dl_phdr_info* info, size_t /*size*/, void* /*argument*/) {
    return info->dlpi_name[0] != '\0' ? 1 : -1;
  };
  if (dl_iterate_phdr(starts_with_library, nullptr) != 1) return nullptr;
  const auto* list = static_cast<const r_debug*>(dlsym(RTLD_DEFAULT, "_r_debug"));
  for (const link_map* link = list != nullptr ? list->r_map : nullptr; link != nullptr;
       link = link->l_next) {
    Dl_info place;
    if (dladdr(link->l_ld, &place) == 0) continue;
    const auto* header = static_cast<const Elf64_Ehdr*>(place.dli_fbase);
    const auto* segments = reinterpret_cast<const Elf64_Phdr*>(
        static_cast<const char*>(place.dli_fbase) + header->e_phoff);
    if (const abi::Runtime* found =
            runtime::RuntimeIn({link->l_addr, segments, header->e_phnum}, link == list->r_map)) {
      return found;
    }
  }
  return nullptr;
}

int DescribeIfOurs(dl_phdr_info* info, size_t /*size*/, void* /*argument*/) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(&module) - info->dlpi_addr;
  for (size_t i = 0; i < info->dlpi_phnum; ++i) {
    const ElfW(Phdr)& segment = info->dlpi_phdr[i];
    if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_memsz) continue;
    attachment.name = info->dlpi_name;
    attachment.bias = info->dlpi_addr;
    attachment.headers = info->dlpi_phdr;
    attachment.header_count = info->dlpi_phnum;
    return 1;
  }
  return 0;
}

void AttachTo(const abi::Runtime* runtime, char** environment) {
  static bool attaching = false;
  if (runtime == nullptr || __atomic_exchange_n(&attaching, true, __ATOMIC_ACQ_REL)) return;
  attachment.version = abi::kProbeVersion;
  attachment.module = &module;
  attachment.live_page = &live_page;
  attachment.live_page_size = sizeof(live_page);
  attachment.records = &first_record;
  attachment.records_end = &end_of_records;
  attachment.hook_owner =
      __callspan_hooks_are_spare != 0 ? abi::HookOwner::kNobody : __callspan_hook_owner();
  attachment.sleds = __start_xray_instr_map;
  attachment.sleds_end = __stop_xray_instr_map;
  attachment.sled_entry_stub = __callspan_sled_entry;
  attachment.sled_exit_stub = __callspan_sled_exit;
  if (dl_iterate_phdr(DescribeIfOurs, nullptr) == 0) return;
  if (runtime->version != abi::kProbeVersion) {
    if (FindEntry(environment, "CALLSPAN_", "RUNTIME=") != nullptr) {
      Say("", attachment.name,
          " is not recorded: it and the program's runtime are from different versions of callspan. "
          "Rebuild both with one.\n");
    }
    return;
  }
  runtime->attach(&attachment, environment);
  runtime::Publish(module.runtime, runtime);
}

void DetachModule() {
  if (module.runtime != nullptr) module.runtime->detach(&attachment);
}

// Priority zero: before the module's own constructors, and after its destructors.
[[gnu::used, gnu::section(".init_array.00000")]] auto* attach_entry = AttachModule;
[[gnu::used, gnu::section(".fini_array.00000")]] auto* detach_entry = DetachModule;

}  // namespace

ErrnoKeeper::ErrnoKeeper() : saved_(errno) {}
ErrnoKeeper::~ErrnoKeeper() { errno = saved_; }

void AttachModule(int /*argc*/, char** /*argv*/, char** environment) {
  if (constructed) return;
  constructed = true;
  const ErrnoKeeper keeper;
  const abi::Runtime* runtime = runtime::FindRuntime();
  if (runtime == nullptr) runtime = FindRuntimeOfProgram();
  if (runtime == nullptr && FindEntry(environment, "CALLSPAN_", "RUNTIME=") != nullptr) {
    runtime = LoadRuntime(environment);
  }
  AttachTo(runtime, environment);
}

const abi::Runtime* RequireRuntime() {
  if (const abi::Runtime* known = runtime::LoadShared(module.runtime)) return known;
  const abi::Runtime* runtime = runtime::FindRuntime();
  if (runtime == nullptr) runtime = LoadRuntime(environ);
  AttachTo(runtime, environ);
  return runtime != nullptr && runtime->version == abi::kProbeVersion ? runtime : nullptr;
}

}  // namespace callspan::stub
