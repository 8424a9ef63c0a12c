// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/candidate.h"

#include "runtime/select/demangle.h"

namespace callspan::select {
namespace {

// gfortran's symbol for a main program. The program's own name is not in it.
constexpr Text kFortranProgram = "MAIN__";

}  // namespace

Text Candidate::bare_symbol() const { return BareSymbol(symbol_); }

bool Candidate::SpellSymbol(Details details) {
  const Text bare = bare_symbol();
  bool fits = false;
  if (!VisitName(bare, details,
                 [&](const QualifiedName& name) { fits = Spell(name, &spelling_); })) {
    fits = bare == kFortranProgram ? Spell("MAIN", &spelling_) && AppendHidden("__", &spelling_)
                                   : Spell(bare, &spelling_);
  }
  return fits && AppendSuffix(symbol_.From(bare.size), &spelling_);
}

const Spelling& Candidate::spelling() {
  if (!spelled_ && !SpellSymbol(Details::kPrint) && !SpellSymbol(Details::kOmit)) {
    spelling_.size = 0;
  }
  spelled_ = true;
  return spelling_;
}

Text Candidate::ShortName(char (&buffer)[Spelling::kCapacity]) {
  const bool is_mangled =
      symbol_.StartsWith("_Z") || IsFortranModuleSymbol(symbol_) || symbol_ == kFortranProgram;
  if (!is_mangled && bare_symbol() == symbol_) return symbol_;
  if (!spelled_ && !SpellSymbol(Details::kOmit)) return symbol_;
  size_t size = 0;
  for (size_t i = 0; i < spelling_.size; ++i) {
    if ((spelling_.flags[i] & Spelling::kDetail) == 0) buffer[size++] = spelling_.chars[i];
  }
  return size == 0 ? symbol_ : Text(buffer, size);
}

}  // namespace callspan::select
