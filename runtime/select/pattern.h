// SPDX-License-Identifier: Apache-2.0
// One selector: how its text is read, and what it matches.
#ifndef CALLSPAN_RUNTIME_SELECT_PATTERN_H_
#define CALLSPAN_RUNTIME_SELECT_PATTERN_H_

#include "runtime/select/candidate.h"
#include "runtime/select/spelling.h"
#include "runtime/select/text.h"

namespace callspan::select {

enum class PatternKind : uint8_t { kName, kSymbol, kFile, kModule };
inline constexpr size_t kPatternKinds = 4;

struct Pattern {
  PatternKind kind;
  Text text;  // Without quotes, and with kWildcard for each wildcard.
};

// The size of the first selector in `line`, which ends at a comma or the end of the line. Sets
// `*balanced` to whether its brackets and quotes are paired.
size_t SelectorSize(Text line, bool* balanced);

// The pattern's text is in `storage`; it is empty if the selector names nothing or is too long.
Pattern CompilePattern(Text selector, Spelling* storage);

// The text of the candidate that patterns of this kind look at.
Text Subject(PatternKind kind, Candidate& candidate);

bool MatchesPattern(const Pattern& pattern, Candidate& candidate);

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_PATTERN_H_
