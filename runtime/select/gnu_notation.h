// SPDX-License-Identifier: Apache-2.0
// Nodes that print as c++filt, gdb and perf do, where LLVM has a notation of its own. Users paste
// those tools' names into selectors.
#ifndef CALLSPAN_RUNTIME_SELECT_GNU_NOTATION_H_
#define CALLSPAN_RUNTIME_SELECT_GNU_NOTATION_H_

#include "runtime/select/itanium.h"

namespace callspan::select::itanium {

// Prints "#1}" for the first of its kind, whose index is empty, and "#2}" for index 0.
inline void PrintOrdinal(std::string_view index, OutputBuffer& out) {
  uint64_t number = 0;
  for (const char digit : index) number = number * 10 + (digit - '0');
  out << '#' << (index.empty() ? 1 : number + 2) << '}';
}

template <typename LlvmNode>
struct InGnuNotation;

// {lambda(int)#1}
template <>
struct InGnuNotation<ClosureTypeName> final : ClosureTypeName {
  using ClosureTypeName::ClosureTypeName;

  std::string_view getBaseName() const override { return "lambda"; }
  void printLeft(OutputBuffer& out) const override { Print(true, out); }

  void Print(bool with_parameters, OutputBuffer& out) const {
    match([&](NodeArray, const Node*, NodeArray parameters, const Node*, std::string_view index) {
      out += "{lambda";
      if (with_parameters) {
        out.printOpen();
        parameters.printWithComma(out);
        out.printClose();
      }
      PrintOrdinal(index, out);
    });
  }
};

// {unnamed type#1}
template <>
struct InGnuNotation<UnnamedTypeName> final : UnnamedTypeName {
  using UnnamedTypeName::UnnamedTypeName;

  std::string_view getBaseName() const override { return "unnamed"; }
  void printLeft(OutputBuffer& out) const override {
    out += "{unnamed type";
    match([&](std::string_view index) { PrintOrdinal(index, out); });
  }
};

// `operator< <int>` and `A<B<int> >`.
template <>
struct InGnuNotation<NameWithTemplateArgs> final : NameWithTemplateArgs {
  using NameWithTemplateArgs::NameWithTemplateArgs;

  void printLeft(OutputBuffer& out) const override {
    Name->print(out);
    if (!out.empty() && out.back() == '<') out += ' ';
    TemplateArgs->print(out);
    out.setCurrentPosition(out.getCurrentPosition() - 1);
    out += out.back() == '>' ? " >" : ">";
  }
};

// `(a)<(b)`, in which the parentheses tell the lexer that the `<` opens no template arguments.
template <>
struct InGnuNotation<BinaryExpr> final : BinaryExpr {
  using BinaryExpr::BinaryExpr;

  void printLeft(OutputBuffer& out) const override {
    match([&](const Node* left, std::string_view symbol, const Node* right, Prec) {
      if (!starts_with(symbol, '<')) return BinaryExpr::printLeft(out);
      out += "((";
      left->print(out);
      out << ')' << symbol << '(';
      right->print(out);
      out += "))";
    });
  }
};

// The class to make where the parser asks for LlvmNode.
template <typename LlvmNode>
using NodeToMake = std::conditional_t<requires { sizeof(InGnuNotation<LlvmNode>); },
                                      InGnuNotation<LlvmNode>, LlvmNode>;

}  // namespace callspan::select::itanium

#endif  // CALLSPAN_RUNTIME_SELECT_GNU_NOTATION_H_
