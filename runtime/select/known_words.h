// SPDX-License-Identifier: Apache-2.0
// The words of compilers and libraries that have a meaning in a function's name.
#ifndef CALLSPAN_RUNTIME_SELECT_KNOWN_WORDS_H_
#define CALLSPAN_RUNTIME_SELECT_KNOWN_WORDS_H_

#include "runtime/select/text.h"

namespace callspan::select {

// The size of a leading "virtual thunk to " or the like, or zero.
size_t SpecialPrefixSize(Text name);

// Whether the suffix marks a copy or a piece of its function, as `.isra.0.cold` does. Others, such
// as a coroutine's `.resume`, are shown in the short name.
bool IsCloneSuffix(Text suffix);

// Whether a template of std, such as `allocator`, is nearly always a default template argument.
bool IsDefaultArgument(Text word);

// "unsigned long" for `size_t`; empty for a word that is no such alias.
Text IntegerAliasMeaning(Text word);

// Whether the word can follow `unsigned` in a type.
bool IsIntegerWord(Text word);

// Whether a nested namespace looks like a version, such as `v2`, and so is taken to be inline.
bool IsInlineNamespace(Text word);
// Whether it is that of a well-known library, such as `__cxx11`, which short names leave out.
bool IsLibraryVersion(Text word);

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_KNOWN_WORDS_H_
