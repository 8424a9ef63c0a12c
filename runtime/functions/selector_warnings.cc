// SPDX-License-Identifier: Apache-2.0
#include "runtime/functions/selector_warnings.h"

#include "runtime/file/run_link.h"
#include "runtime/functions/selection.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

constexpr size_t kMaxSaid = 10;

// Calls `visit` with each selector that has matched nothing, and its message, until it is false.
template <typename Visit>
bool ForEachUnmatchedIn(const NamedList& named, Visit& visit) {
  static TextBuffer<512> message;
  for (size_t index = 0; index < named.list->size(); ++index) {
    if (named.list->matched(index)) continue;
    message.Truncate(0).Add(named.variable).Add(": \"").Add(named.list->text(index), 300);
    if (!visit(named.list, index, message.Add("\" ").Add(named.problem).c_str())) return false;
  }
  return true;
}

template <typename Visit>
void ForEachUnmatched(bool with_libcalls, Visit visit) {
  constexpr NamedList kLibcalls = {
      "CALLSPAN_LIBCALLS", &state.options.libcalls,
      "matches no function that is imported from a shared library. `nm -Du PROGRAM` lists those, "
      "and --libcalls='*' shows the ones that are called"};
  constexpr NamedList kValues = {
      "CALLSPAN_VALUES", &state.options.value_functions,
      "matches no function that can record values. Build it with --callspan-values=FUNCTION, and "
      "under Clang with -g; a library call needs --libcalls and a prototype that callspan knows"};
  if (with_libcalls && !ForEachUnmatchedIn(kLibcalls, visit)) return;
  if ((with_libcalls || HasFunctions()) && !ForEachUnmatchedIn(kValues, visit)) return;
  if (state.options.mode == format::Mode::kSample || !HasFunctions()) return;
  for (const NamedList& named : kSelectorLists) {
    if (!ForEachUnmatchedIn(named, visit)) return;
  }
}

}  // namespace

void SelectorWarnings::Update() {
  for (size_t i = 0; i < count_; ++i) {
    if (stored_[i].list->matched(stored_[i].index)) stored_[i].record->count = 0;
  }
  if (count_ != 0) return;
  ForEachUnmatched(
      true, [this](const select::SelectorList* list, size_t index, const char* message) {
        AssumeLocked();
        format::WarningRecord* record = records_.StoreWarning("unmatched_selector", message);
        if (record != nullptr) stored_[count_++] = {list, index, record};
        return count_ < kMaxWarnings;
      });
}

void SayUnmatchedSelectors() {
  size_t count = 0;
  // `callspan run` loads the runtime into every program that it starts, and names the library calls
  // that none of them imports.
  ForEachUnmatched(!RecordsForRun(), [&](const select::SelectorList*, size_t, const char* message) {
    Say({++count <= kMaxSaid ? message : "more selectors match nothing; see `callspan info`"});
    return count <= kMaxSaid;
  });
}

}  // namespace callspan::runtime
