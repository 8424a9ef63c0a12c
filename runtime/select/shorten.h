// SPDX-License-Identifier: Apache-2.0
// The way out for symbols that the demangler refuses: those that are too long, and those with
// constructs newer than it, such as C++20 constraints. Both troubles lie in template arguments and
// parameters, which a short name does not need.
#ifndef CALLSPAN_RUNTIME_SELECT_SHORTEN_H_
#define CALLSPAN_RUNTIME_SELECT_SHORTEN_H_

#include "runtime/select/text.h"

namespace callspan::select {

// Appends the encoding of a function (a symbol after its _Z) with the same name, but no template
// arguments and no parameters. Returns false if it cannot follow the Itanium ABI's grammar.
bool ShortenEncoding(Text encoding, TextBuffer* out);

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_SHORTEN_H_
