// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/selector_list.h"

#include "runtime/os/hash.h"

namespace callspan::select {
namespace {

constexpr size_t kLongestKey = 8;

uint64_t KeyOf(Text letters) {
  uint64_t key = 0;
  for (const char c : letters) key = key << 8 | static_cast<unsigned char>(c);
  return key;
}

}  // namespace

void SelectorList::Release(const Host& host) {
  strings_.Release(host);
  selectors_.Release(host);
  files_.Release(host);
  buckets_.Release(host);
  *this = {};
}

Pattern SelectorList::PatternOf(const Selector& selector) const {
  return {selector.kind, {&strings_[selector.pattern], selector.pattern_size}};
}

SelectorList::Bucket& SelectorList::BucketOf(uint64_t key) const {
  return buckets_[runtime::HashToBits(key ^ key >> 29, 32) & (buckets_.size() - 1)];
}

bool SelectorList::BuildIndex(const Host& host) {
  size_t bucket_count = 256;
  while (bucket_count < 4 * size()) bucket_count *= 2;
  if (!buckets_.AssignZeros(host, bucket_count)) return false;
  for (uint32_t index = 0; index < size(); ++index) FileSelector(index);
  return true;
}

// Takes the key that the fewest selectors share so far, then the longest.
void SelectorList::FileSelector(uint32_t index) {
  Selector& selector = selectors_[index];
  Text best;
  uint32_t best_load = UINT32_MAX;
  for (Text rest = PatternOf(selector).text; !rest.empty();) {
    const Text word = rest.First(rest.Span(IsWordChar));
    for (size_t at = 0; !word.empty() && (at == 0 || at + kLongestKey <= word.size); ++at) {
      const Text letters = word.From(at).First(kLongestKey);
      const uint32_t load = BucketOf(KeyOf(letters)).load;
      if (load > best_load || (load == best_load && letters.size < best.size)) continue;
      best = letters;
      best_load = load;
    }
    rest = rest.From(word.size + 1);
  }
  selector.key = KeyOf(best);
  Bucket& bucket = BucketOf(selector.key);
  selector.next = bucket.first;
  bucket = {index + 1, bucket.load + 1};
  key_sizes_[static_cast<size_t>(selector.kind)] |= 1U << best.size;
}

bool SelectorList::MatchesKey(PatternKind kind, uint64_t key, bool found, Candidate& candidate) {
  for (uint32_t link = BucketOf(key).first; link != 0; link = selectors_[link - 1].next) {
    Selector& selector = selectors_[link - 1];
    if (selector.key != key || selector.kind != kind || (found && selector.matched)) continue;
    if (MatchesPattern(PatternOf(selector), candidate)) found = selector.matched = true;
  }
  return found;
}

bool SelectorList::Matches(Candidate& candidate) {
  bool found = false;
  for (size_t number = 0; number < kPatternKinds; ++number) {
    const unsigned sizes = key_sizes_[number];
    if (sizes == 0) continue;
    const auto kind = static_cast<PatternKind>(number);
    if ((sizes & 1) != 0) found = MatchesKey(kind, 0, found, candidate);
    uint64_t window = 0;
    unsigned available = 0;  // Bit N is set if the last N characters are letters.
    for (const char c : Subject(kind, candidate)) {
      window = window << 8 | static_cast<unsigned char>(c);
      available = IsWordChar(c) ? available << 1 | 2 : 0;
      for (unsigned rest = sizes & available; rest != 0; rest &= rest - 1) {
        const uint64_t key = window & UINT64_MAX >> (64 - 8 * __builtin_ctz(rest));
        found = MatchesKey(kind, key, found, candidate);
      }
    }
  }
  return found;
}

}  // namespace callspan::select
