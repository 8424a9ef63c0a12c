// SPDX-License-Identifier: Apache-2.0
// A function as selectors see it.
#ifndef CALLSPAN_RUNTIME_SELECT_CANDIDATE_H_
#define CALLSPAN_RUNTIME_SELECT_CANDIDATE_H_

#include "runtime/select/demangle.h"
#include "runtime/select/spelling.h"
#include "runtime/select/text.h"

namespace callspan::select {

// The stack that making a Candidate and matching it, or parsing a list, needs at most.
inline constexpr size_t kStackBytes = size_t{3} << 20;

// Demangles at most once, and only if a selector needs it: match one object against all lists. It
// is 64 KiB large. The texts must outlive it; those that are unknown are empty.
class Candidate {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the spelling is filled on demand.
  explicit Candidate(Text symbol, Text file = {}, Text module = {})
      : symbol_(symbol), file_(file), module_(module) {}

  Text symbol() const { return symbol_; }
  // Without a clone suffix or a symbol version.
  Text bare_symbol() const;
  Text file() const { return file_; }
  Text module() const { return module_; }
  const Spelling& spelling();

  // Writes the name that reports print, such as `db::Table::get`, which as a selector matches the
  // function. The result is in `buffer`, or is the symbol itself.
  Text ShortName(char (&buffer)[Spelling::kCapacity]);

 private:
  bool SpellSymbol(Details details);

  Text symbol_;
  Text file_;
  Text module_;
  bool spelled_ = false;
  Spelling spelling_;
};

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_CANDIDATE_H_
