// SPDX-License-Identifier: Apache-2.0
// The names that a library exports, read from memory: all that is left of them once its file is
// deleted, as hosts that unpack their plugins do.
#ifndef CALLSPAN_RUNTIME_MODULES_EXPORTS_H_
#define CALLSPAN_RUNTIME_MODULES_EXPORTS_H_

#include <stdint.h>

#include "runtime/file/record_log.h"
#include "runtime/modules/mappings.h"

namespace callspan::runtime {

// For a library that was loaded by dlopen and is in use. Stores its exported functions if they are
// few, or if its file has gone already.
void StoreExports(const Mapping& mapping, uint32_t file_id, RecordLog& records) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_MODULES_EXPORTS_H_
