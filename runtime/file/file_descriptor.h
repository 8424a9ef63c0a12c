// SPDX-License-Identifier: Apache-2.0
// The descriptor of the recording's file. The program may close it at any time and give its number
// to another file, so each use checks that it still refers to ours.
#ifndef CALLSPAN_RUNTIME_FILE_FILE_DESCRIPTOR_H_
#define CALLSPAN_RUNTIME_FILE_FILE_DESCRIPTOR_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/os/syscalls.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

class FileDescriptor {
 public:
  // The program's table of descriptors has index 0. The sampler's thread has one of its own.
  static constexpr size_t kTables = 2;

  // Takes over a descriptor of the file at OutputPath().
  void Adopt(int descriptor) CALLSPAN_LOCKED;
  void Close() CALLSPAN_LOCKED;
  // Closes it for good: Get fails from now on.
  void Forget() CALLSPAN_LOCKED;

  // A descriptor in the calling thread's table, opened again if need be; or minus the error number.
  int Get() CALLSPAN_LOCKED;

  bool IsThisFile(int descriptor) const CALLSPAN_LOCKED;

  // Gives the calling thread a table of its own, with only this file in it.
  bool MoveToOwnTable() CALLSPAN_LOCKED;

  size_t table_index() const { return ThreadPointer() == LoadShared(own_table_thread_) ? 1 : 0; }

 private:
  int descriptors_[kTables] CALLSPAN_GUARDED = {-1, -1};
  FileIdentity identity_ CALLSPAN_GUARDED;
  uintptr_t own_table_thread_ = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FILE_FILE_DESCRIPTOR_H_
