// SPDX-License-Identifier: Apache-2.0
// Cuts a demangled name or a selector into lexemes, and tells brackets from the operators that look
// like them.
#ifndef CALLSPAN_RUNTIME_SELECT_LEXER_H_
#define CALLSPAN_RUNTIME_SELECT_LEXER_H_

#include "runtime/select/text.h"

namespace callspan::select {

// Stands for an unquoted `*` once the quotes of a selector are gone.
inline constexpr char kWildcard = '\1';

enum class LexemeKind : uint8_t {
  kEnd,
  kWord,
  kOperator,  // `operator` with its symbol; the text is the symbol alone.
  kOpen,      // ( [ <
  kClose,
  kQuoted,  // With its quotes.
  kOther,   // `::`, `->`, `>=` or one character.
};

struct Lexeme {
  LexemeKind kind = LexemeKind::kEnd;
  Text text;
  size_t depth = 0;  // The brackets around it; a bracket is not inside itself.
  bool after_space = false;
};

class Lexer {
 public:
  static constexpr size_t kMaxDepth = 256;

  explicit Lexer(Text text) : rest_(text) {}

  Lexeme Next();
  Text rest() const { return rest_; }
  // Whether the brackets and quotes read so far are paired.
  bool balanced() const { return depth_ == 0 && !stray_; }

 private:
  Lexeme Take(LexemeKind kind, size_t size);
  Lexeme TakeWord();
  Lexeme TakeClose(char opener);
  Lexeme Read();

  Text rest_;
  char open_[kMaxDepth];
  size_t depth_ = 0;
  bool stray_ = false;
  bool after_operand_ = false;
};

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_LEXER_H_
