// SPDX-License-Identifier: Apache-2.0
#include "runtime/values/program_memory.h"

#include <sys/uio.h>

#include "runtime/os/memory_reader.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {

size_t CopyFromProgram(int tid, uintptr_t address, void* out, size_t size) {
  // The kernel copies, so nothing faults even if another thread unmaps the page meanwhile. It
  // promises a partial copy only between two pieces.
  const size_t first = Min(size, MemoryReader::kPageSize - address % MemoryReader::kPageSize);
  const iovec to = {out, size};
  const iovec from[] = {{reinterpret_cast<void*>(address), first},
                        {reinterpret_cast<void*>(address + first), size - first}};
  const long copied = Syscall(SYS_process_vm_readv, tid, &to, 1, from, first == size ? 1 : 2, 0);
  if (copied >= 0) return copied;
  if (copied == -EFAULT) return 0;
  // An emulator or a sandbox lacks that call.
  MemoryReader memory;
  if (!memory.Read(address, out, first)) return 0;
  return memory.Read(address + first, static_cast<char*>(out) + first, size - first) ? size : first;
}

}  // namespace callspan::runtime
