// SPDX-License-Identifier: Apache-2.0
// The only file that instantiates LLVM's parser, which takes seconds to compile.
#include "runtime/select/symbol_tree.h"

#include "runtime/select/gnu_notation.h"
#include "runtime/select/printed_size.h"

// Stand-ins, for this file alone, for what the demangler would take from the C and C++ libraries.
// Nodes are never deleted, but their virtual destructors name operator delete.
asm(".set _ZdlPv, CallspanNeverDelete\n.set _ZdlPvm, CallspanNeverDelete\n"
    ".set memchr, CallspanFindByte");

namespace callspan::select::itanium {
namespace {

[[gnu::used]] void NeverDelete() asm("CallspanNeverDelete");
void NeverDelete() { __builtin_trap(); }

[[gnu::used]] const char* FindByte(const char* data, int byte, size_t size) asm("CallspanFindByte");
const char* FindByte(const char* data, int byte, size_t size) {
  const size_t index = Text(data, size).Find(static_cast<char>(byte));
  return index < size ? data + index : nullptr;
}

// Lists double as they grow, and a parser that is told to stop grows each at most once more. With
// these limits, that fits in the 512 KiB of the tree's memory that remain.
constexpr size_t kMostParserBytes = SymbolTree::kMemoryBytes - (512 << 10);
constexpr size_t kMostListBytes = 64 << 10;

constexpr size_t kMostParserStackBytes = 256 << 10;
// Some rules of the parser recurse without checking the stack, at under 512 bytes a level. A symbol
// with more uses of them is not parsed, since it could overflow the stack.
constexpr size_t kMostUncheckedRules = 1024;

constinit thread_local SymbolTree* current_tree = nullptr;

class NodeAllocator {
 public:
  // NOLINTBEGIN(readability-identifier-naming): LLVM's parser calls these.
  template <typename T, typename... Arguments>
  Node* makeNode(Arguments&&... arguments) {
    if (current_tree->is_full()) return nullptr;
    if constexpr (std::is_same_v<T, FunctionEncoding>) {
      return NewFunction(arguments...);
    } else if constexpr (std::is_same_v<T, LocalName>) {
      return NewLocalName(arguments...);
    } else {
      return New<NodeToMake<T>>(std::forward<Arguments>(arguments)...);
    }
  }
  void* allocateNodeArray(size_t count) { return current_tree->Allocate(count * sizeof(Node*)); }
  // NOLINTEND(readability-identifier-naming)

 private:
  template <typename T, typename... Arguments>
  static Node* New(Arguments&&... arguments) {
    return new (current_tree->Allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  // Attributes and constraints after the parameters are no part of what a selector names.
  template <typename... Arguments>
  static Node* NewFunction(Node* result, Node* name, NodeArray parameters, Node* /*attributes*/,
                           Node* /*constraints*/, Arguments... qualifiers) {
    return New<FunctionEncoding>(result, name, parameters, nullptr, nullptr, qualifiers...);
  }

  // The return type of an enclosing function would read as that of the function inside it.
  static Node* NewLocalName(Node* function, Node* entity) {
    if (function->getKind() == Node::KFunctionEncoding) {
      static_cast<FunctionEncoding*>(function)->match(
          [&](const Node*, auto... rest) { function = New<FunctionEncoding>(nullptr, rest...); });
    }
    return New<LocalName>(function, entity);
  }
};

// LLVM's parser calls its rules through this class, which so can stop it.
class Parser : public AbstractManglingParser<Parser, NodeAllocator> {
  using Base = AbstractManglingParser<Parser, NodeAllocator>;

 public:
  explicit Parser(Text symbol) : Base(symbol.begin(), symbol.end()) {}

  // NOLINTBEGIN(readability-identifier-naming): these hide LLVM's.
  Node* parseType() { return MayGoOn() ? Base::parseType() : nullptr; }
  Node* parseQualifiedType() { return MayGoOn() ? Base::parseQualifiedType() : nullptr; }
  Node* parseTemplateArg() { return MayGoOn() ? Base::parseTemplateArg() : nullptr; }
  Node* parseExpr() { return MayGoOn() ? Base::parseExpr() : nullptr; }
  Node* parseBracedExpr() { return MayGoOn() ? Base::parseBracedExpr() : nullptr; }
  Node* parseName(NameState* state = nullptr) {
    return MayGoOn() ? Base::parseName(state) : nullptr;
  }
  Node* parseEncoding(bool with_parameters = true) {
    return MayGoOn() ? Base::parseEncoding(with_parameters) : nullptr;
  }

  // In `operator T`, LLVM leaves the arguments after T to the operator. It would also leave those
  // nested in T's own, as of the allocator in `operator std::string`, and fail.
  Node* parseTemplateArgs(bool are_the_functions = false) {
    const ScopedOverride<bool> nested(TryToParseTemplateArgs, true);
    return Base::parseTemplateArgs(are_the_functions);
  }

  // GCC mangles `std::is_same<T, U>::value` as `sr TYPE NAME`, which LLVM refuses.
  Node* parseUnresolvedName(bool global) {
    const char* start = First;
    const size_t names = Names.size();
    const size_t substitutions = Subs.size();
    if (Node* name = Base::parseUnresolvedName(global)) return name;
    First = start;
    Names.shrinkToSize(names);
    Subs.shrinkToSize(substitutions);
    // Retries can nest, so each uses up some memory, which bounds their time.
    current_tree->Allocate(sizeof(QualifiedName));
    Node* scope = consumeIf("sr") ? parseType() : nullptr;
    Node* name = scope == nullptr ? nullptr : parseBaseUnresolvedName();
    return name == nullptr ? nullptr : make<QualifiedName>(scope, name);
  }

  // LLVM 19 takes this operator for one that cannot be overloaded.
  Node* parseOperatorName(NameState* state) {
    return consumeIf("pm") ? make<NameType>("operator->*") : Base::parseOperatorName(state);
  }

  // With GNU's words, and GCC's transaction clones, which LLVM does not know.
  Node* parseSpecialName() {
    if (consumeIf("TH")) return Special("TLS init function for ", parseName());
    if (consumeIf("TW")) return Special("TLS wrapper function for ", parseName());
    if (consumeIf("GTt")) return Special("transaction clone for ", parseEncoding());
    return Base::parseSpecialName();
  }

  // Printing the value would need floating-point registers. GNU shows the bits too.
  template <typename Float>
  Node* parseFloatingLiteral() {
    const char* bits = First;
    while (IsDigit(look()) || (look() >= 'a' && look() <= 'f')) ++First;
    const std::string_view digits(bits, First - bits);
    Node* value = consumeIf('E') ? make<NameType>(digits) : nullptr;
    const char* type = std::is_same_v<Float, float>    ? "(float)"
                       : std::is_same_v<Float, double> ? "(double)"
                                                       : "(long double)";
    return Special(type, value);
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  bool MayGoOn() const {
    const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    return !current_tree->is_full() && frame + kMostParserStackBytes > stack_top_;
  }

  Node* Special(const char* prefix, Node* child) {
    return child == nullptr ? nullptr : make<SpecialName>(prefix, child);
  }

  uintptr_t stack_top_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
};

// LLVM's rules for Tp, Tt and a vendor's type call themselves directly, and not through Parser.
size_t CountUncheckedRules(Text symbol) {
  size_t count = 0;
  for (size_t i = 0; i < symbol.size; ++i) {
    const char next = symbol[i + 1];
    if (symbol[i] == 'T' ? next == 'p' || next == 't' : symbol[i] == 'u' && IsDigit(next)) ++count;
  }
  return count;
}

}  // namespace

void* std::malloc(size_t size) { return current_tree->Allocate(size); }
void* std::realloc(void* memory, size_t size) { return current_tree->Reallocate(memory, size); }

// The header leaves this rule to its user: _ DIGIT, or __ NUMBER _, or digits at the very end.
const char* parse_discriminator(const char* first, const char* last) {
  const Text rest(first, last - first);
  if (rest[0] == '_' && IsDigit(rest[1])) return first + 2;
  const size_t end = 2 + rest.From(2).Span(IsDigit);
  if (rest.StartsWith("__") && rest[end] == '_') return first + end + 1;
  return rest.Span(IsDigit) == rest.size ? last : first;
}

SymbolTree::SymbolTree(Text symbol) {
  current_tree = this;
  if (CountUncheckedRules(symbol) > kMostUncheckedRules) return;
  for (const bool with_parameters : {true, false}) {
    used_ = 0;
    is_full_ = false;
    root_ = Parser(symbol).parse(with_parameters);
    if (root_ != nullptr && !is_full_) return;
  }
  root_ = nullptr;
}

void* SymbolTree::Allocate(size_t size) {
  const size_t start = (used_ + alignof(void*) - 1) & -alignof(void*);
  used_ = start + size;
  if (used_ > sizeof(memory_)) std::abort();
  is_full_ |= used_ > kMostParserBytes || size > kMostListBytes;
  return memory_ + start;
}

void* SymbolTree::Reallocate(void* memory, size_t size) {
  // The old size is unknown, but smaller, and what follows the old block is this tree's too.
  return __builtin_memmove(Allocate(size), memory, size);
}

template <typename Printer>
Text SymbolTree::PrintIfSmall(NodeArray printed, Printer print) {
  // Half of what is left takes the text, and half what the printer allocates. The margin is for
  // the text around the nodes.
  constexpr size_t kMargin = 64;
  const size_t room = (sizeof(memory_) - used_) / 2;
  if (room < kMargin || !PrintsWithin(printed, room - kMargin)) return {};
  const size_t start = used_;
  used_ += room;
  OutputBuffer out(memory_ + start, room);
  print(out);
  used_ = start + out.getCurrentPosition();
  return {memory_ + start, out.getCurrentPosition()};
}

Text SymbolTree::Print(const Node* node) {
  Node* element = const_cast<Node*>(node);
  return PrintIfSmall({&element, 1}, [&](OutputBuffer& out) { node->print(out); });
}

Text SymbolTree::PrintParameters(NodeArray parameters) {
  return PrintIfSmall(parameters, [&](OutputBuffer& out) {
    out.printOpen();
    parameters.printWithComma(out);
    out.printClose();
  });
}

Text SymbolTree::PrintLambdaWithoutParameters(const Node* closure) {
  return PrintIfSmall({}, [&](OutputBuffer& out) {
    static_cast<const InGnuNotation<ClosureTypeName>*>(closure)->Print(false, out);
  });
}

Text SymbolTree::PrintConstructorName(const Node* constructor_or_destructor) {
  Text text;
  static_cast<const CtorDtorName*>(constructor_or_destructor)
      ->match([&](const Node* scope, bool is_destructor, int variant) {
        const NameType class_name(scope->getBaseName());
        const CtorDtorName short_form(&class_name, is_destructor, variant);
        text = Print(&short_form);
      });
  return text;
}

}  // namespace callspan::select::itanium
