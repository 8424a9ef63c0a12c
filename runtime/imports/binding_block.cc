// SPDX-License-Identifier: Apache-2.0
#include "runtime/imports/binding_block.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include "runtime/imports/machine_code.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

// Tries ever further below the module, since the heap grows above the program.
void* MapWithinReach(const LinkedModule& module, size_t size) {
  for (uintptr_t gap = size; gap < kCodeReach; gap *= 2) {
    const long start = Syscall(SYS_mmap, Excess(module.start, gap), size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Failed(start)) break;
    const auto address = static_cast<uintptr_t>(start);
    if (Max(address + size, module.end) - Min(address, module.start) < kCodeReach)
      return reinterpret_cast<void*>(address);
    UnmapPages(reinterpret_cast<void*>(address), size);
  }
  // The PLT's slots can still lead there.
  return MapPages(size);
}

}  // namespace

BindingBlock* BindingBlock::first = nullptr;

BindingBlock* BindingBlock::Make(const LinkedModule& module, size_t capacity, size_t code_size) {
  const size_t page = getauxval(AT_PAGESZ);
  const size_t data_size = RoundUp(sizeof(BindingBlock) + capacity * sizeof(Binding), page);
  const size_t size = data_size + RoundUp(capacity * kStubSize + code_size, page);
  auto* block = static_cast<BindingBlock*>(MapWithinReach(module, size));
  if (block == nullptr) return nullptr;
  block->next_ = first;
  block->mark_ = module.mark();
  block->size_ = size;
  block->code_ = reinterpret_cast<uint8_t*>(block) + data_size;
  return first = block;
}

long BindingBlock::Seal() {
  uint8_t* stub = code_;
  for (Binding& binding : *this) {
    binding.route = binding.target;
    if (binding.entry == 0) continue;
    WriteStub(stub, binding);
    binding.route = reinterpret_cast<uintptr_t>(stub);
    stub += kStubSize;
  }
  if (stub == code_) return 0;
  const long result = MakeExecutable(code_, stub - code_);
  if (!Failed(result)) return 0;
  for (Binding& binding : *this) {
    binding.entry = 0;
    binding.route = binding.target;
  }
  return result;
}

}  // namespace callspan::runtime
