// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/spelling.h"

#include "runtime/select/known_words.h"
#include "runtime/select/lexer.h"

namespace callspan::select {
namespace {

constexpr uint8_t kHidden = Spelling::kDetail | Spelling::kFixed;
constexpr Text kAnonymous = "{anonymous}";

Text NextWord(Text text) {
  text = text.From(text.Span(IsSpace));
  return text.First(text.Span(IsWordChar));
}

char NextChar(Text text) { return text[text.Span(IsSpace)]; }

class Speller {
 public:
  explicit Speller(Spelling* out) : out_(*out) { groups_[0] = {}; }

  void PutOptional(Text text, uint8_t flags) {
    if (text.empty()) return;
    const size_t start = out_.size;
    Put(text, flags);
    MakeOptional(start);
  }

  void AddText(Text text) {
    if (text.empty()) return;
    lexer_ = Lexer(text);
    for (Lexeme lexeme = lexer_.Next(); lexeme.kind != LexemeKind::kEnd; lexeme = lexer_.Next()) {
      Add(lexeme);
    }
    for (; depth_ > 0; --depth_) MakeOptional(groups_[depth_].start);
  }

  void AddName(const QualifiedName& name) {
    PutOptional(name.prefix, Spelling::kFixed);
    for (size_t i = 0; i < name.size; ++i) {
      const NamePart& part = name.parts[i];
      const bool may_be_namespace = part.kind == NamePart::Kind::kScope;
      if (part.name == kAnonymousNamespace) {
        PutOptionalScope(kAnonymous, kHidden);
      } else if (may_be_namespace && i > 0 && IsInlineNamespace(part.name)) {
        PutInlineNamespace(part.name);
      } else {
        AddPart(part);
        if (i + 1 < name.size) PutScopeEnd(part.kind != NamePart::Kind::kFunction, 0);
      }
    }
  }

  bool fits() const { return fits_; }

 private:
  // The state of one pair of brackets, and of the argument being read in it.
  struct Group {
    uint16_t start;
    uint16_t argument_start;
    bool has_default_argument;
    bool has_wildcard;
    bool leading_const;  // Held back, to be written after the type as the demangler does.
    bool leading_volatile;
  };

  Text written() const { return out_.text(); }
  Group& group() { return groups_[depth_]; }
  bool InParameters() { return written()[group().start] == '('; }
  bool AtArgumentStart() { return depth_ > 0 && out_.size == group().argument_start + 1U; }

  void Put(Text text, uint8_t flags = 0) {
    if (out_.size + text.size >= Spelling::kCapacity) fits_ = false;
    if (!fits_) return;
    for (const char c : text) {
      out_.chars[out_.size] = c;
      out_.flags[out_.size] = depth_ > 0 ? uint8_t{Spelling::kDetail} : flags;
      out_.skip_to[out_.size++] = 0;
    }
  }

  void PutWord(Text word) {
    if (IsWordChar(written().back())) Put(" ");
    Put(word);
  }

  void MakeOptional(size_t start) { out_.skip_to[start] = static_cast<uint16_t>(out_.size); }

  // Consumes lexemes that spell `text`, if they come next.
  bool Accept(Text text) {
    const Text rest = lexer_.rest().From(lexer_.rest().Span(IsSpace));
    if (!rest.StartsWith(text)) return false;
    while (lexer_.rest().data < rest.data + text.size) lexer_.Next();
    return true;
  }

  void AddPart(const NamePart& part) {
    AddText(part.name);
    PutModule(part.module);
    AddText(part.template_arguments);
    if (part.parameters.empty()) return;
    AddText(part.parameters);
    AddText(part.qualifiers);
    AddText(part.reference);
  }

  void PutModule(Text name) {
    if (name.empty()) return;
    const size_t start = out_.size;
    Put("@", kHidden);
    Put(name, kHidden);
    MakeOptional(start);
  }

  // What follows the `@` in `Grid@geo.shapes:detail::cells`.
  void AddModule() {
    const Text rest = lexer_.rest();
    size_t size = 0;
    while (IsWordChar(rest[size]) ||
           (Text(".:").Contains(rest[size]) && IsWordChar(rest[size + 1])))
      ++size;
    PutModule(rest.First(size));
    Accept(rest.First(size));
  }

  void Add(const Lexeme& lexeme) {
    const bool after_parameters = after_parameters_;
    after_parameters_ = false;
    if (after_parameters && AddQualifier(lexeme.text)) {
      after_parameters_ = true;
    } else if (lexeme.kind == LexemeKind::kWord) {
      AddWord(lexeme.text);
    } else if (lexeme.kind == LexemeKind::kOperator) {
      AddOperator(lexeme.text);
    } else if (lexeme.kind == LexemeKind::kOpen) {
      Open(lexeme.text, after_parameters);
    } else if (lexeme.kind == LexemeKind::kClose) {
      Close(lexeme);
    } else if (lexeme.text == "::") {
      if (out_.size > 0 && !AtArgumentStart()) PutScopeEnd(true, 0);
    } else if (lexeme.text == "{" && Accept("anonymous}::")) {
      PutOptionalScope(kAnonymous, kHidden);
    } else if (lexeme.text == "@" && IsWordChar(lexer_.rest()[0])) {
      AddModule();
    } else {
      AddPunctuation(lexeme.text);
    }
  }

  bool AddQualifier(Text text) {
    if (text == "noexcept") return true;
    if (text == "&") {
      PutOptional(Accept("&") ? " &&" : " &", kHidden);
    } else if (text == "const") {
      PutOptional(" const", kHidden);
    } else if (text == "volatile") {
      PutOptional(" volatile", kHidden);
    } else {
      return false;
    }
    return true;
  }

  void PutScopeEnd(bool takes_contents, uint8_t flags) {
    Put(":", takes_contents ? flags | Spelling::kScopeEnd : flags);
    Put(":", flags);
  }

  void PutOptionalScope(Text name, uint8_t flags) {
    const size_t start = out_.size;
    Put(name, flags);
    PutScopeEnd(true, flags);
    MakeOptional(start);
  }

  void PutInlineNamespace(Text name) {
    PutOptionalScope(name, IsLibraryVersion(name) ? kHidden : 0);
  }

  void AddWord(Text word) {
    if (written().EndsWith("::") && AddMember(word)) return;
    if (depth_ > 0 && AddTypeWord(word)) return;
    PutWord(word);
  }

  bool AddMember(Text word) {
    if (IsInlineNamespace(word) && Accept("::")) {
      PutInlineNamespace(word);
      return true;
    }
    if ((word == "string" || word == "string_view") && written().EndsWith("std::")) {
      Put("basic_");
      Put(word);
      PutOptional("<char>", kHidden);
      return true;
    }
    if (depth_ == 0 || !written().From(group().argument_start).StartsWith(",std::")) return false;
    group().has_default_argument |= IsDefaultArgument(word);
    return false;
  }

  bool AddTypeWord(Text word) {
    if (word == "const" && InParameters() && written().back() != ')' &&
        Text(",)").Contains(NextChar(lexer_.rest()))) {
      return true;
    }
    if (AtArgumentStart()) {
      if (word == "const") return group().leading_const = true;
      if (word == "volatile") return group().leading_volatile = true;
      if (word == "struct" || word == "class" || word == "enum") return true;
      if (word == "void" && written().back() == '(' && NextChar(lexer_.rest()) == ')') return true;
    }
    if (word == "int" && (written().EndsWith("long") || written().EndsWith("short"))) return true;
    if (word == "unsigned" && !IsIntegerWord(NextWord(lexer_.rest()))) {
      PutWord("unsigned int");
      return true;
    }
    if (const Text meaning = IntegerAliasMeaning(word); !meaning.empty()) {
      if (written().EndsWith("std::")) out_.size -= Text("std::").size;
      PutWord(meaning);
      return true;
    }
    return false;
  }

  void AddOperator(Text symbol) {
    PutWord("operator");
    // Only a bare `operator*` is a pattern.
    const bool is_pattern = symbol.size == 1 && NextChar(lexer_.rest()) != '(';
    for (const char& c : symbol) Put(c == kWildcard && !is_pattern ? Text("*") : Text(&c, 1));
  }

  void AddPunctuation(Text text) {
    if (depth_ == 0) return Put(text);
    if (text == ",") {
      EndArgument();
      group().argument_start = static_cast<uint16_t>(out_.size);
    } else if (text[0] == kWildcard && !IsPointerStar()) {
      group().has_wildcard = true;
    } else if (text[0] == kWildcard || text == "*" || text == "&") {
      PutLeadingQualifiers();
      if (text != "&") text = "*";
    }
    Put(text);
  }

  // In brackets, a star after a type is part of the type.
  bool IsPointerStar() {
    if (group().has_wildcard) return false;
    if (!AtArgumentStart() && written().back() != ':') return true;
    // As in `void (*)(int)`, `int (*) [3]` and `int (Table::*)()`.
    const Text rest = lexer_.rest().Trimmed();
    return depth_ > 1 && InParameters() &&
           (rest[0] == kWildcard || NextWord(rest) == "const" ||
            (rest[0] == ')' && Text("([").Contains(NextChar(rest.From(1)))));
  }

  void PutLeadingQualifiers() {
    if (group().leading_const) PutWord("const");
    if (group().leading_volatile) PutWord("volatile");
    group().leading_const = group().leading_volatile = false;
  }

  void EndArgument() {
    // A parameter's own const is not part of a signature.
    if (!InParameters()) PutLeadingQualifiers();
    if (group().has_default_argument && !InParameters()) {
      MakeOptional(group().argument_start);
    }
    const uint16_t start = group().start;
    group() = {};
    group().start = start;
  }

  void Open(Text bracket, bool after_parameters) {
    if (bracket == "(" && Accept("anonymous namespace)")) {
      Accept("::");
      return PutOptionalScope(kAnonymous, kHidden);
    }
    if (bracket == "[" && AddTag()) {
      after_parameters_ = after_parameters;
      return;
    }
    if (bracket != "<") PutLeadingQualifiers();
    const auto start = static_cast<uint16_t>(out_.size);
    Put(bracket, kHidden);
    groups_[++depth_] = {};
    group().start = group().argument_start = start;
  }

  // What follows `[` in `new[]`, `[abi:cxx11]` and `[clone .cold]`.
  bool AddTag() {
    const Text tag = lexer_.rest().First(lexer_.rest().Find(']') + 1);
    if (tag.back() != ']') return false;
    if (tag == "]") {
      Put("[]");
    } else if (tag.StartsWith("clone .")) {
      Put(tag.First(tag.size - 1).From(tag.Find('.')));
    } else if (!tag.StartsWith("abi:")) {
      return false;
    }
    return Accept(tag);
  }

  void Close(const Lexeme& lexeme) {
    if (depth_ <= lexeme.depth) return;
    depth_ = lexeme.depth + 1;
    EndArgument();
    const size_t start = group().start;
    --depth_;
    Put(lexeme.text, kHidden);
    if (depth_ == 0 || lexeme.text == ">") MakeOptional(start);
    after_parameters_ = depth_ == 0 && lexeme.text == ")";
  }

  Lexer lexer_{""};
  Spelling& out_;
  Group groups_[Lexer::kMaxDepth + 1];
  size_t depth_ = 0;
  bool after_parameters_ = false;
  bool fits_ = true;
};

}  // namespace

bool Spell(Text name, Spelling* spelling) {
  spelling->size = 0;
  const size_t prefix_size = SpecialPrefixSize(name);
  Speller speller(spelling);
  speller.PutOptional(name.First(prefix_size), Spelling::kFixed);
  speller.AddText(name.From(prefix_size));
  return speller.fits();
}

bool Spell(const QualifiedName& name, Spelling* spelling) {
  spelling->size = 0;
  Speller speller(spelling);
  speller.AddName(name);
  return speller.fits();
}

bool AppendHidden(Text text, Spelling* spelling) {
  Speller speller(spelling);
  speller.PutOptional(text, kHidden);
  return speller.fits();
}

bool AppendSuffix(Text suffix, Spelling* spelling) {
  Speller speller(spelling);
  speller.PutOptional(suffix, IsCloneSuffix(suffix) ? kHidden : uint8_t{Spelling::kFixed});
  return speller.fits();
}

}  // namespace callspan::select
