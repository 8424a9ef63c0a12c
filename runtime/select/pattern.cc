// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/pattern.h"

#include "runtime/select/demangle.h"
#include "runtime/select/known_words.h"
#include "runtime/select/lexer.h"

namespace callspan::select {
namespace {

// Recognises `file:` and `module:`, and leaves the glob in `*selector`.
PatternKind TakePathKeyword(Text* selector) {
  const size_t colon = selector->Find(':');
  if (colon == selector->size || (*selector)[colon + 1] == ':') return PatternKind::kName;
  const Text keyword = selector->First(colon).Trimmed();
  const bool is_file = keyword.EqualsAnyCase("file");
  if (!is_file && !keyword.EqualsAnyCase("module")) return PatternKind::kName;
  *selector = selector->From(colon + 1).Trimmed();
  return is_file ? PatternKind::kFile : PatternKind::kModule;
}

size_t PathSelectorSize(Text line, bool* balanced) {
  size_t size = 0;
  *balanced = true;
  for (; size < line.size && !(line[size] == ',' && *balanced); ++size) {
    if (line[size] == '"') *balanced = !*balanced;
  }
  return size;
}

// `buffer` has room for the selector.
Text Unquote(Text selector, char* buffer) {
  size_t size = 0;
  bool quoted = false;
  for (size_t i = 0; i < selector.size; ++i) {
    if (selector.From(i).StartsWith("\"\"") && Text(buffer, size).Trimmed().EndsWith("operator")) {
      buffer[size++] = '"';
      buffer[size++] = selector[++i];
    } else if (selector[i] == '"') {
      quoted = !quoted;
    } else {
      buffer[size++] = selector[i] == '*' && !quoted ? kWildcard : selector[i];
    }
  }
  return {buffer, size};
}

bool IsDeclaratorChar(char c) { return c == kWildcard || c == '*' || c == '&' || IsSpace(c); }

bool IsAmpersand(char c) { return c == '&'; }

// The next lexeme outside brackets; a pair of brackets is one lexeme.
Lexeme NextOutsideBrackets(Lexer* lexer) {
  Lexeme lexeme = lexer->Next();
  if (lexeme.kind != LexemeKind::kOpen) return lexeme;
  Lexeme last = lexeme;
  do {
    last = lexer->Next();
  } while (last.kind != LexemeKind::kEnd && last.depth > 0);
  lexeme.text.size = last.text.end() - lexeme.text.data;
  return lexeme;
}

bool MayStartName(const Lexeme& lexeme) {
  if (lexeme.kind == LexemeKind::kWord) return lexeme.text != "const" && lexeme.text != "volatile";
  return lexeme.kind == LexemeKind::kOperator || lexeme.text[0] == kWildcard ||
         lexeme.text == "*" || lexeme.text == "&" || lexeme.text == "(anonymous namespace)";
}

// A signature may be pasted whole. Without a parameter list nothing is dropped, so that `f g`
// matches nothing and gets a warning.
Text WithoutReturnType(Text signature) {
  if (SpecialPrefixSize(signature) > 0) return signature;
  Text name = signature;
  Text latest = signature;  // The name, if a parameter list follows.
  Text previous;
  bool in_operator = false;
  Lexer lexer(signature);
  while (!lexer.rest().empty()) {
    const Text from_here = lexer.rest().Trimmed();
    const Lexeme lexeme = NextOutsideBrackets(&lexer);
    if (lexeme.after_space && !in_operator && previous != "::" && MayStartName(lexeme)) {
      // In `Table::get() &&::Local::f()`, the && ends no return type.
      if (!from_here.From(from_here.Span(IsAmpersand)).StartsWith("::")) {
        latest = from_here.From(from_here.Span(IsDeclaratorChar));
      }
    } else if (lexeme.text[0] == '(' && lexeme.kind == LexemeKind::kOpen &&
               previous != "decltype") {
      // The name may be inside the type that it returns: `int (*f<int>(int))(long)`.
      const Text inside = lexeme.text.First(lexeme.text.size - 1).From(1);
      size_t declarator = inside.Span(IsDeclaratorChar);
      if (inside.From(declarator).StartsWith("const&")) declarator += Text("const&").size;
      if (lexeme.after_space && declarator > 0 && inside.Contains('('))
        return inside.From(declarator);
      name = latest;
      in_operator = false;
    }
    in_operator |= lexeme.text == "operator" || lexeme.kind == LexemeKind::kOperator;
    previous = lexeme.text;
  }
  return name;
}

// Whether the glob matches a start of the text whose rest passes `accepts`. Only the latest
// wildcard is ever retried.
bool MatchesGlob(Text glob, Text text, bool (*accepts)(Text rest)) {
  size_t after_wildcard = 0;
  size_t retry = 0;
  for (size_t g = 0, t = 0;;) {
    if (g == glob.size && accepts(text.From(t))) return true;
    if (glob[g] == kWildcard) {
      after_wildcard = ++g;
      retry = t;
    } else if (g < glob.size && t < text.size && (glob[g] == text[t] || glob[g] == '?')) {
      ++g;
      ++t;
    } else if (after_wildcard > 0 && retry < text.size) {
      g = after_wildcard;
      t = ++retry;
    } else {
      return false;
    }
  }
}

bool IsEnd(Text rest) { return rest.empty(); }
bool IsDirectoryEnd(Text rest) { return rest.empty() || rest[0] == '/'; }
bool IsSharedLibraryVersion(Text rest) {
  return rest.empty() || (!rest.Contains('/') && rest[0] == '.' &&
                          (IsDigit(rest[1]) || rest == ".so" || rest.StartsWith(".so.")));
}

bool MatchesPath(const Pattern& pattern, Text path) {
  if (path.empty()) return false;
  const Text glob = pattern.text;
  const bool names_directory = glob.Contains('/');
  for (;; path = path.From(path.Find('/') + 1)) {
    const bool is_base_name = !path.Contains('/');
    if (names_directory || is_base_name || glob[0] == kWildcard) {
      if (MatchesGlob(glob, path, names_directory ? IsDirectoryEnd : IsEnd)) return true;
      if (pattern.kind == PatternKind::kModule && MatchesGlob(glob, path, IsSharedLibraryVersion))
        return true;
    }
    if (is_base_name || glob[0] == kWildcard || glob[0] == '/') return false;
  }
}

}  // namespace

size_t SelectorSize(Text line, bool* balanced) {
  Text glob = line;
  if (line.Trimmed()[0] == '@' || TakePathKeyword(&glob) != PatternKind::kName) {
    return PathSelectorSize(line, balanced);
  }
  Lexer lexer(line);
  Lexeme lexeme = lexer.Next();
  while (lexeme.kind != LexemeKind::kEnd &&
         (lexeme.kind != LexemeKind::kOther || lexeme.text != "," || lexeme.depth > 0)) {
    lexeme = lexer.Next();
  }
  *balanced = lexer.balanced();
  return lexeme.text.data - line.data;
}

Pattern CompilePattern(Text selector, Spelling* storage) {
  PatternKind kind = TakePathKeyword(&selector);
  if (selector.size + 1 >= Spelling::kCapacity) return {kind, {}};
  char buffer[Spelling::kCapacity];
  Text text = Unquote(selector, buffer).Trimmed();
  if (kind == PatternKind::kName && (text.StartsWith("_Z") || IsFortranModuleSymbol(text))) {
    kind = PatternKind::kSymbol;
  }
  if (kind == PatternKind::kName) {
    if (!Spell(WithoutReturnType(text), storage)) return {kind, {}};
  } else {
    while (text.StartsWith("./") || text.StartsWith("../")) text = text.From(text.Find('/') + 1);
    __builtin_memcpy(storage->chars, text.data, text.size);
    storage->size = text.size;
  }
  if (storage->text().EndsWith("::") || (kind != PatternKind::kName && text.EndsWith("/"))) {
    storage->chars[storage->size++] = kWildcard;
  }
  return {kind, storage->text()};
}

Text Subject(PatternKind kind, Candidate& candidate) {
  if (kind == PatternKind::kName) return candidate.spelling().text();
  if (kind == PatternKind::kSymbol) return candidate.symbol();
  return kind == PatternKind::kFile ? candidate.file() : candidate.module();
}

bool MatchesPattern(const Pattern& pattern, Candidate& candidate) {
  if (pattern.kind == PatternKind::kName)
    return MatchesSpelling(pattern.text, candidate.spelling());
  if (pattern.kind == PatternKind::kSymbol) {
    return MatchesGlob(pattern.text, candidate.bare_symbol(), IsEnd) ||
           MatchesGlob(pattern.text, candidate.symbol(), IsEnd);
  }
  return MatchesPath(pattern, Subject(pattern.kind, candidate));
}

}  // namespace callspan::select
