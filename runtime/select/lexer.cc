// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/lexer.h"

namespace callspan::select {
namespace {

// The longest first. The symbols with a wildcard are those with a star, in a selector.
constexpr Text kOperatorSymbols[] = {"<=>", "<<=", ">>=", "->*", "->\1", "()", "[]", "\"\"", "<<",
                                     ">>",  "<=",  ">=",  "==",  "!=",   "&&", "||", "++",   "--",
                                     "->",  "+=",  "-=",  "*=",  "\1=",  "/=", "%=", "&=",   "|=",
                                     "^=",  "<",   ">",   "+",   "-",    "*",  "\1", "/",    "%",
                                     "&",   "|",   "^",   "~",   "!",    "=",  ","};

}  // namespace

Lexeme Lexer::Take(LexemeKind kind, size_t size) {
  const Lexeme lexeme = {.kind = kind, .text = rest_.First(size), .depth = depth_};
  rest_ = rest_.From(size);
  return lexeme;
}

Lexeme Lexer::TakeWord() {
  const Lexeme word = Take(LexemeKind::kWord, rest_.Span(IsWordChar));
  if (word.text != "operator") return word;
  const Text after = rest_.From(rest_.Span(IsSpace));
  for (const Text symbol : kOperatorSymbols) {
    if (!after.StartsWith(symbol)) continue;
    rest_ = after;
    return Take(LexemeKind::kOperator, symbol.size);
  }
  return word;
}

Lexeme Lexer::TakeClose(char opener) {
  size_t depth = depth_;
  // A `<` that is still open here was a comparison.
  while (opener != '<' && depth > 0 && open_[depth - 1] == '<') --depth;
  if (depth == 0 || open_[depth - 1] != opener) {
    stray_ |= opener != '<' || depth == 0;
    return Take(LexemeKind::kOther, 1);
  }
  depth_ = depth - 1;
  return Take(LexemeKind::kClose, 1);
}

Lexeme Lexer::Read() {
  const char c = rest_[0];
  if (rest_.empty()) return Take(LexemeKind::kEnd, 0);
  if (IsWordChar(c)) return TakeWord();
  if (rest_.StartsWith("::") || rest_.StartsWith("->") || rest_.StartsWith(">=")) {
    return Take(LexemeKind::kOther, 2);
  }
  if (c == '"') {
    const size_t size = rest_.From(1).Find('"') + 2;
    stray_ |= size > rest_.size;
    return Take(LexemeKind::kQuoted, size);
  }
  if ((c == '(' || c == '[' || (c == '<' && !after_operand_)) && depth_ < kMaxDepth) {
    const Lexeme lexeme = Take(LexemeKind::kOpen, 1);
    open_[depth_++] = c;
    return lexeme;
  }
  if (c == ')') return TakeClose('(');
  if (c == ']') return TakeClose('[');
  if (c == '>') return TakeClose('<');
  return Take(LexemeKind::kOther, 1);
}

Lexeme Lexer::Next() {
  const size_t spaces = rest_.Span(IsSpace);
  rest_ = rest_.From(spaces);
  Lexeme lexeme = Read();
  lexeme.after_space = spaces > 0;
  // The demangler puts the operands of `<` and `<<` in parentheses or braces.
  after_operand_ =
      (lexeme.kind == LexemeKind::kClose && lexeme.text == ")") ||
      (lexeme.kind == LexemeKind::kOther && (lexeme.text == "}" || lexeme.text == "<"));
  return lexeme;
}

}  // namespace callspan::select
