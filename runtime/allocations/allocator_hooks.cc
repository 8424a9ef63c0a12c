// SPDX-License-Identifier: Apache-2.0
#include "runtime/allocations/allocator_hooks.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>

#include "runtime/allocations/counting.h"
#include "runtime/core/call_path.h"
#include "runtime/core/recording.h"
#include "runtime/imports/image_writer.h"
#include "runtime/imports/rebinding.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {
namespace {

// Every allocator takes at most three arguments, each in an integer register.
using Word = uintptr_t;
using Allocate = Word(Word, Word, Word);

// Which arguments give the size.
enum class Size {
  kFirst,
  kSecond,
  kFirstTimesSecond,
  kSecondTimesThird,
  kThirdUnlessError,  // The result is an error number, not a pointer.
};

struct Allocator {
  const char* name;
  Size size;
};

constexpr Allocator kAllocators[] = {
    {"malloc", Size::kFirst},
    {"calloc", Size::kFirstTimesSecond},
    {"realloc", Size::kSecond},
    {"reallocarray", Size::kSecondTimesThird},
    {"aligned_alloc", Size::kSecond},
    {"memalign", Size::kSecond},
    {"posix_memalign", Size::kThirdUnlessError},
    {"valloc", Size::kFirst},
    {"pvalloc", Size::kFirst},
    // jemalloc's and tcmalloc's own.
    {"mallocx", Size::kFirst},
    {"rallocx", Size::kSecond},
    {"tc_malloc", Size::kFirst},
    {"tc_calloc", Size::kFirstTimesSecond},
    {"tc_realloc", Size::kSecond},
    {"tc_memalign", Size::kSecond},
    {"tc_posix_memalign", Size::kThirdUnlessError},
    // operator new and new[]: plain, nothrow, aligned, and both.
    {"_Znwm", Size::kFirst},
    {"_Znam", Size::kFirst},
    {"_ZnwmRKSt9nothrow_t", Size::kFirst},
    {"_ZnamRKSt9nothrow_t", Size::kFirst},
    {"_ZnwmSt11align_val_t", Size::kFirst},
    {"_ZnamSt11align_val_t", Size::kFirst},
    {"_ZnwmSt11align_val_tRKSt9nothrow_t", Size::kFirst},
    {"_ZnamSt11align_val_tRKSt9nothrow_t", Size::kFirst},
};
constexpr size_t kAllocatorCount = sizeof(kAllocators) / sizeof(kAllocators[0]);

constinit Allocate* originals[kAllocatorCount] = {};
constinit Allocate* hooks[kAllocatorCount] = {};
void* (*original_dlsym)(void*, const char*) = nullptr;

// One allocator may call another, as `new` does malloc; then only the inner call counts. A flag
// around the outer call would not do, since an exception could leave it set.
constinit __thread uint32_t allocations_seen = 0;

constexpr size_t BytesOf(Size size, Word first, Word second, Word third) {
  switch (size) {
    case Size::kFirst:
      return first;
    case Size::kSecond:
      return second;
    case Size::kFirstTimesSecond:
      return first * second;
    case Size::kSecondTimesThird:
      return second * third;
    case Size::kThirdUnlessError:
      break;
  }
  return third;
}

template <size_t Index>
Word Hook(Word first, Word second, Word third) {
  constexpr Size kSize = kAllocators[Index].size;
  const uint32_t seen = allocations_seen;
  const Word result = originals[Index](first, second, third);
  const bool failed =
      kSize == Size::kThirdUnlessError ? static_cast<int>(result) != 0 : result == 0;
  const Site site = SiteOfCaller();
  // The caller is another hook if the outer allocator has jumped here. Then that one counts.
  if (failed || allocations_seen != seen || IsRuntimeCode(site.pc)) return result;
  ++allocations_seen;
  CountAllocation(site, BytesOf(kSize, first, second, third));
  return result;
}

template <size_t Index = 0>
void FillHooks() {
  hooks[Index] = Hook<Index>;
  if constexpr (Index + 1 < kAllocatorCount) FillHooks<Index + 1>();
}

// The hook if `function` is an allocator that has one; else `function`.
Word HookFor(Word function) {
  for (size_t i = 0; i < kAllocatorCount && function != 0; ++i) {
    if (function == reinterpret_cast<Word>(originals[i])) return reinterpret_cast<Word>(hooks[i]);
  }
  return function;
}

// So a pointer from dlsym is counted too, and equals those that the loader has filled in. Any other
// look-up ends in a jump, since its result may depend on the caller.
void* FindSymbol(void* library, const char* name) {
  for (size_t i = 0; i < kAllocatorCount && library != RTLD_NEXT; ++i) {
    if (originals[i] == nullptr || strcmp(name, kAllocators[i].name) != 0) continue;
    void* found = original_dlsym(library, name);
    return found == reinterpret_cast<void*>(originals[i]) ? reinterpret_cast<void*>(hooks[i])
                                                          : found;
  }
  return original_dlsym(library, name);
}

// The C++ library's operator new always calls malloc, so a hook would only cost time.
bool IsNewOfCxxLibrary(const LinkedModules& modules, const char* name) {
  if (strncmp(name, "_Zn", strlen("_Zn")) != 0) return false;
  const Definition definition = modules.Find({name, nullptr});
  return !definition ||
         definition.module->dynamic.FindDefinition({"__cxa_throw", nullptr}) != nullptr;
}

}  // namespace

void ReplaceAllocators(const LinkedModules& modules) {
  AssumeLocked();
  FillHooks();
  for (size_t i = 0; i < kAllocatorCount; ++i) {
    if (!IsNewOfCxxLibrary(modules, kAllocators[i].name))
      ReplaceImport(ReplacementOf(kAllocators[i].name, hooks[i], &originals[i], true));
  }
  ReplaceImport(ReplacementOf("dlsym", FindSymbol, &original_dlsym));

  const Definition allocator = modules.Find({"malloc", nullptr});
  if (allocator && allocator.module->is_program()) {
    recording().records.Warn(
        "own_allocator",
        "malloc is part of the program, so only the allocations of its shared libraries are "
        "counted: link the allocator and the C library as shared libraries");
  }
}

void DivertLoaderAllocations(const LinkedModules& modules) {
  for (const LinkedModule& module : modules) {
    const Elf64_Phdr* constants = FindSegment(module.image, PT_GNU_RELRO);
    if (!module.Contains(getauxval(AT_BASE)) || constants == nullptr) continue;
    ImageWriter writer(module.image);
    const uintptr_t start = module.image.bias + constants->p_vaddr;
    for (uintptr_t at = RoundUp(start, sizeof(Word));
         at + sizeof(Word) <= start + constants->p_memsz; at += sizeof(Word)) {
      const auto* word = reinterpret_cast<const Word*>(at);
      if (const Word hook = HookFor(*word); hook != *word) writer.Write(word, hook);
    }
  }
}

}  // namespace callspan::runtime
