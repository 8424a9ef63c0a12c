// SPDX-License-Identifier: Apache-2.0
// Command lines as lists of words.
#ifndef CALLSPAN_TOOLS_PROCESS_WORDS_H_
#define CALLSPAN_TOOLS_PROCESS_WORDS_H_

#include <string>
#include <vector>

#include "tools/base/errors.h"

namespace callspan {

using Words = std::vector<std::string>;

void Append(Words& words, const Words& more);

// Splits as GCC and Clang split a response file: at white space outside quotes, with backslash
// escapes.
Words SplitResponseFile(absl::string_view text);

// Quotes only what a shell would split or run. A `*` stays bare, since the output of
// `$(callspan flags)` is not unquoted again.
std::string JoinForShell(const Words& words);

// A rule for Make or Ninja.
std::string DependencyRule(const std::string& target, const Words& inputs);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROCESS_WORDS_H_
