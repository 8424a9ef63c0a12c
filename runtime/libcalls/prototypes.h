// SPDX-License-Identifier: Apache-2.0
// The signatures of common functions of the C and C++ libraries.
#ifndef CALLSPAN_RUNTIME_LIBCALLS_PROTOTYPES_H_
#define CALLSPAN_RUNTIME_LIBCALLS_PROTOTYPES_H_

namespace callspan::runtime {

// As runtime/format/values.h has it; null if the function is unknown. All its arguments are in
// registers.
const char* LibrarySignature(const char* symbol);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIBCALLS_PROTOTYPES_H_
