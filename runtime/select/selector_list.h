// SPDX-License-Identifier: Apache-2.0
// A list of selectors, as docs/selectors.md describes them. Not for use by two threads at once.
#ifndef CALLSPAN_RUNTIME_SELECT_SELECTOR_LIST_H_
#define CALLSPAN_RUNTIME_SELECT_SELECTOR_LIST_H_

#include "runtime/select/candidate.h"
#include "runtime/select/host.h"
#include "runtime/select/pattern.h"
#include "runtime/select/text.h"

namespace callspan::select {

// Constant-initialised and without a destructor, so that it can be a global of the runtime.
class SelectorList {
 public:
  // Adds the selectors in `value`. After a failure the list may only be released.
  bool Parse(const Host& host, Text value, Message* error);
  void Release(const Host& host);

  // False if every value was blank. A list that is set may have no selector, and matches nothing.
  bool is_set() const { return is_set_; }
  bool has(PatternKind kind) const { return key_sizes_[static_cast<size_t>(kind)] != 0; }

  // Also marks each selector that matches.
  bool Matches(Candidate& candidate);

  size_t size() const { return selectors_.size(); }
  const char* text(size_t index) const { return &strings_[selectors_[index].text]; }
  PatternKind kind(size_t index) const { return selectors_[index].kind; }
  bool matched(size_t index) const { return selectors_[index].matched; }

  // The paths of the @FILEs that were read.
  size_t file_count() const { return files_.size(); }
  const char* file(size_t index) const { return &strings_[files_[index]]; }

 private:
  // A selector is filed under a key: up to eight letters that every name it matches contains. So a
  // candidate meets only the few selectors whose key it has.
  struct Selector {
    uint64_t key;
    uint32_t text;  // Offsets into `strings_`.
    uint32_t pattern;
    uint32_t pattern_size;
    uint32_t next;  // In the bucket: an index plus one, or zero.
    PatternKind kind;
    bool matched;
  };
  struct Bucket {
    uint32_t first;
    uint32_t load;
  };
  class Parser;

  Pattern PatternOf(const Selector& selector) const;
  Bucket& BucketOf(uint64_t key) const;
  bool BuildIndex(const Host& host);
  void FileSelector(uint32_t index);
  bool MatchesKey(PatternKind kind, uint64_t key, bool found, Candidate& candidate);

  Array<char> strings_;
  Array<Selector> selectors_;
  Array<uint32_t> files_;
  Array<Bucket> buckets_;
  uint16_t key_sizes_[kPatternKinds] = {};  // Bit N is set if a key has N letters.
  bool is_set_ = false;
};

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_SELECTOR_LIST_H_
