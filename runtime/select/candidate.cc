// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/candidate.h"

#include "runtime/select/demangle.h"

namespace callspan::select {

Text Candidate::bare_symbol() const {
  const Text word = symbol_.First(symbol_.Span(IsWordChar));
  return !word.empty() && Text(".@").Contains(symbol_[word.size]) ? word : symbol_;
}

bool Candidate::SpellSymbol() {
  const Text bare = bare_symbol();
  char buffer[Spelling::kCapacity];
  Text name = bare.StartsWith("_Z") ? DemangleName(bare, buffer, sizeof(buffer)) : Text();
  if (name.empty()) name = bare;
  if (!Spell(name, &spelling_) || !AppendSuffix(symbol_.From(bare.size), &spelling_)) return false;
  // `main` and C functions have no parameter list to tell them from a namespace.
  const size_t first_word = spelling_.text().Span(IsWordChar);
  if (bare.StartsWith("_ZZ") && IsDigit(bare[3]) && first_word < spelling_.size) {
    spelling_.flags[first_word] &= ~Spelling::kScopeEnd;
  }
  return true;
}

const Spelling& Candidate::spelling() {
  if (!spelled_ && !SpellSymbol()) spelling_.size = 0;
  spelled_ = true;
  return spelling_;
}

Text Candidate::ShortName(char (&buffer)[Spelling::kCapacity]) {
  if (!symbol_.StartsWith("_Z") && bare_symbol() == symbol_) return symbol_;
  const Spelling& name = spelling();
  size_t size = 0;
  for (size_t i = 0; i < name.size; ++i) {
    if ((name.flags[i] & Spelling::kDetail) == 0) buffer[size++] = name.chars[i];
  }
  return size == 0 ? symbol_ : Text(buffer, size);
}

}  // namespace callspan::select
