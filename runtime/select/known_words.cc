// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/known_words.h"

namespace callspan::select {
namespace {

constexpr Text kSpecialPrefixes[] = {"non-virtual thunk to ",      "virtual thunk to ",
                                     "covariant return thunk to ", "TLS init function for ",
                                     "TLS wrapper function for ",  "transaction clone for ",
                                     "initializer for module "};

constexpr Text kCloneWords[] = {"constprop", "isra",   "part",       "cold",        "llvm",
                                "lto_priv",  "__uniq", "localalias", "specialized", "_omp_fn"};

constexpr Text kDefaultArguments[] = {"allocator", "char_traits", "default_delete",
                                      "less",      "hash",        "equal_to"};

struct Alias {
  Text name;
  Text meaning;
};

constexpr Alias kIntegerAliases[] = {{"size_t", "unsigned long"},    {"ssize_t", "long"},
                                     {"ptrdiff_t", "long"},          {"intptr_t", "long"},
                                     {"uintptr_t", "unsigned long"}, {"int8_t", "signed char"},
                                     {"uint8_t", "unsigned char"},   {"int16_t", "short"},
                                     {"uint16_t", "unsigned short"}, {"int32_t", "int"},
                                     {"uint32_t", "unsigned int"},   {"int64_t", "long"},
                                     {"uint64_t", "unsigned long"}};

// The inline namespaces of the standard libraries, Abseil and nlohmann::json are a prefix and a
// version. A mangled name does not say which namespaces are inline.
constexpr Text kLibraryVersions[] = {"__cxx", "__ndk", "__", "_V", "lts_", "debian"};
constexpr Text kOtherVersions[] = {"v", "v_", "abi", "abi_", "abi_v", "version", "version_"};

template <size_t kCount>
bool IsVersion(Text word, const Text (&prefixes)[kCount]) {
  for (const Text prefix : prefixes) {
    if (word.StartsWith(prefix) && IsDigit(word[prefix.size])) return true;
  }
  return false;
}

template <size_t kCount>
bool IsOneOf(Text word, const Text (&words)[kCount]) {
  for (const Text known : words) {
    if (word == known) return true;
  }
  return false;
}

}  // namespace

size_t SpecialPrefixSize(Text name) {
  for (const Text prefix : kSpecialPrefixes) {
    if (name.StartsWith(prefix)) return prefix.size;
  }
  return 0;
}

bool IsCloneSuffix(Text suffix) {
  while (suffix[0] == '.') {
    const Text word = suffix.From(1).First(suffix.From(1).Span(IsWordChar));
    if (!IsDigit(word[0]) && !IsOneOf(word, kCloneWords)) return false;
    suffix = suffix.From(1 + word.size);
  }
  return true;
}

bool IsDefaultArgument(Text word) { return IsOneOf(word, kDefaultArguments); }

Text IntegerAliasMeaning(Text word) {
  for (const Alias& alias : kIntegerAliases) {
    if (word == alias.name) return alias.meaning;
  }
  return {};
}

bool IsIntegerWord(Text word) {
  return word == "char" || word == "short" || word == "int" || word == "long" || word == "__int128";
}

bool IsLibraryVersion(Text word) {
  return IsVersion(word, kLibraryVersions) || word.StartsWith("json_abi");
}

bool IsInlineNamespace(Text word) {
  return IsLibraryVersion(word) || IsVersion(word, kOtherVersions);
}

}  // namespace callspan::select
