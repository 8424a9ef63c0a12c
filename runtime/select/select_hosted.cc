// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/select_hosted.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/select/demangle.h"
#include "runtime/select/known_words.h"

namespace callspan::select {
namespace {

Text TextOf(std::string_view view) {
  return view.empty() ? Text() : Text(view.data(), view.size());
}

const char* ReadFile(const char* path, Host::Append append, void* sink) {
  std::FILE* file = std::fopen(path, "re");
  if (file == nullptr) return std::strerror(errno);
  char buffer[4096];
  while (const size_t size = std::fread(buffer, 1, sizeof(buffer), file))
    append(sink, buffer, size);
  const char* reason = std::ferror(file) != 0 ? std::strerror(errno) : nullptr;
  std::fclose(file);
  return reason;
}

}  // namespace

const Host& SystemHost() {
  static constexpr Host kHost = {[](size_t size) { return std::malloc(size); },
                                 [](void* memory, size_t /*size*/) { std::free(memory); },
                                 ReadFile};
  return kHost;
}

std::string ShortName(std::string_view symbol) {
  char buffer[Spelling::kCapacity];
  const Text name = Candidate(TextOf(symbol)).ShortName(buffer);
  return {name.data, name.size};
}

std::string Signature(std::string_view symbol) {
  const Text bare = BareSymbol(TextOf(symbol));
  if (!bare.StartsWith("_Z") && !IsFortranModuleSymbol(bare)) return std::string(symbol);
  std::string signature;
  const auto append = [](void* sink, const char* data, size_t size) {
    static_cast<std::string*>(sink)->append(data, size);
  };
  if (!PrintSignature(bare, append, &signature)) return ShortName(symbol);
  // As c++filt has them: " [clone .isra.0] [clone .cold]".
  const std::string_view suffix = symbol.substr(bare.size, symbol.find('@', bare.size) - bare.size);
  for (size_t i = 0; i < suffix.size(); ++i) {
    const bool starts_clone = suffix[i] == '.' && !IsDigit(TextOf(suffix)[i + 1]);
    if (i == 0 || starts_clone) signature += i == 0 ? " [clone " : "] [clone ";
    signature += suffix[i];
  }
  return suffix.empty() ? signature : signature + "]";
}

std::vector<Scope> ScopesOf(std::string_view symbol) {
  std::vector<Scope> scopes;
  VisitName(BareSymbol(TextOf(symbol)), Details::kOmit, [&](const QualifiedName& name) {
    for (const NamePart* part = name.parts; part->kind != NamePart::Kind::kFunction; ++part) {
      const bool is_class = part->kind == NamePart::Kind::kClass;
      const bool is_nested = part != name.parts;
      if (part->name == kAnonymousNamespace) continue;
      if (!is_class && is_nested && IsLibraryVersion(part->name)) continue;
      scopes.push_back({{part->name.data, part->name.size}, is_class});
    }
  });
  return scopes;
}

std::string Selectors::Parse(std::string_view value) {
  Message error;
  if (!list_.Parse(SystemHost(), TextOf(value), &error)) list_.Release(SystemHost());
  return error.c_str();
}

bool Selectors::Matches(std::string_view symbol, std::string_view file, std::string_view module) {
  Candidate candidate(TextOf(symbol), TextOf(file), TextOf(module));
  return list_.Matches(candidate);
}

std::vector<std::string> Selectors::Unmatched() const {
  std::vector<std::string> texts;
  for (size_t i = 0; i < list_.size(); ++i) {
    if (!list_.matched(i)) texts.emplace_back(list_.text(i));
  }
  return texts;
}

std::vector<std::string> Selectors::Files() const {
  std::vector<std::string> paths;
  paths.reserve(list_.file_count());
  for (size_t i = 0; i < list_.file_count(); ++i) paths.emplace_back(list_.file(i));
  return paths;
}

}  // namespace callspan::select
