// SPDX-License-Identifier: Apache-2.0
// Matching follows all the positions in the name that the pattern so far can have reached, so it
// never backtracks.
#include "runtime/select/lexer.h"
#include "runtime/select/spelling.h"

namespace callspan::select {
namespace {

class Positions {
 public:
  explicit Positions(const Spelling& name) : name_(name), words_(name.size / 64 + 1) {
    __builtin_memset(bits_, 0, words_ * sizeof(bits_[0]));
    Insert(0);
    Spread(false);
  }

  // Returns false if no position is left.
  bool Advance(char c) {
    if (c == kWildcard) {
      Spread(true);
      return true;
    }
    uint64_t carry = 0;
    uint64_t any = 0;
    for (size_t word = 0; word < words_; ++word) {
      uint64_t kept = 0;
      for (uint64_t rest = bits_[word]; rest != 0; rest &= rest - 1) {
        if (name_.text()[word * 64 + __builtin_ctzll(rest)] == c) kept |= rest & -rest;
      }
      bits_[word] = kept << 1 | carry;
      carry = kept >> 63;
      any |= kept;
    }
    Spread(false);
    return any != 0;
  }

  bool AtNameOrScopeEnd() const {
    for (size_t at = Next(0); at <= name_.size; at = Next(at + 1)) {
      if (at == name_.size || (name_.flags[at] & Spelling::kScopeEnd) != 0) return true;
    }
    return false;
  }

 private:
  void Insert(size_t at) { bits_[at / 64] |= uint64_t{1} << at % 64; }

  // The first position from `at`, or one past the name's end.
  size_t Next(size_t at) const {
    for (; at <= name_.size; at = (at / 64 + 1) * 64) {
      const uint64_t rest = bits_[at / 64] >> at % 64;
      if (rest != 0) return at + __builtin_ctzll(rest);
    }
    return name_.size + 1;
  }

  // Every step leads forwards, so one sweep finds all that can be reached.
  void Spread(bool wildcard) {
    for (size_t at = Next(0); at < name_.size; at = Next(at + 1)) {
      if (name_.skip_to[at] != 0) Insert(name_.skip_to[at]);
      if (wildcard && (name_.flags[at] & Spelling::kFixed) == 0) Insert(at + 1);
    }
  }

  const Spelling& name_;
  size_t words_;
  uint64_t bits_[Spelling::kCapacity / 64 + 1];
};

}  // namespace

bool MatchesSpelling(Text pattern, const Spelling& name) {
  Positions positions(name);
  for (const char c : pattern) {
    if (!positions.Advance(c)) return false;
  }
  return positions.AtNameOrScopeEnd();
}

}  // namespace callspan::select
