// SPDX-License-Identifier: Apache-2.0
// One spelling for all the ways to write a function's name, with the parts that a selector may
// leave out marked. Selectors and the types in a symbol go through the same rules.
#ifndef CALLSPAN_RUNTIME_SELECT_SPELLING_H_
#define CALLSPAN_RUNTIME_SELECT_SPELLING_H_

#include "runtime/select/demangle.h"
#include "runtime/select/text.h"

namespace callspan::select {

// Large: 64 KiB, of which a short name touches little.
struct Spelling {
  static constexpr size_t kCapacity = 16000;

  enum Flags : uint8_t {
    kDetail = 1,    // Not part of the short name.
    kFixed = 2,     // No wildcard stands for it.
    kScopeEnd = 4,  // A namespace or class ends before it.
  };

  Text text() const { return {chars, size}; }

  size_t size;
  char chars[kCapacity];
  uint8_t flags[kCapacity];
  uint16_t skip_to[kCapacity];  // The end of an optional part that starts here, or zero.
};

// These return false if the spelling does not fit.

// A selector without its return type, or a symbol that is not mangled.
bool Spell(Text name, Spelling* spelling);
bool Spell(const QualifiedName& name, Spelling* spelling);

// Adds an optional part that the short name leaves out.
bool AppendHidden(Text text, Spelling* spelling);

// Adds a compiler's suffix, such as `.cold`, as an optional part.
bool AppendSuffix(Text suffix, Spelling* spelling);

// Whether a spelled selector names the function or a scope around it. Takes time in proportion to
// the product of the sizes at worst.
bool MatchesSpelling(Text pattern, const Spelling& name);

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_SPELLING_H_
