// SPDX-License-Identifier: Apache-2.0
// Tells the user of selectors that match no function.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_SELECTOR_WARNINGS_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_SELECTOR_WARNINGS_H_

#include <stddef.h>

#include "runtime/file/record_log.h"
#include "runtime/select/selector_list.h"

namespace callspan::runtime {

class SelectorWarnings {
 public:
  explicit SelectorWarnings(RecordLog& records) : records_(records) {}

  // Stores a warning for each selector that has matched nothing, and withdraws those that a later
  // module has answered. So the file of a killed program has them too.
  void Update() CALLSPAN_LOCKED;

 private:
  // A shared file of selectors may name thousands of functions that this program lacks.
  static constexpr size_t kMaxWarnings = 100;

  struct Stored {
    const select::SelectorList* list;
    size_t index;
    format::WarningRecord* record;
  };

  RecordLog& records_;
  Stored stored_[kMaxWarnings] CALLSPAN_GUARDED;
  size_t count_ CALLSPAN_GUARDED = 0;
};

// For the end of the run, when no module can come any more.
void SayUnmatchedSelectors() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_SELECTOR_WARNINGS_H_
