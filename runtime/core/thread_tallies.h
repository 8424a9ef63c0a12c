// SPDX-License-Identifier: Apache-2.0
// Each thread's tables of tallies, in the file.
#ifndef CALLSPAN_RUNTIME_CORE_THREAD_TALLIES_H_
#define CALLSPAN_RUNTIME_CORE_THREAD_TALLIES_H_

#include <stdint.h>

#include "runtime/core/recording.h"
#include "runtime/functions/tallies.h"

namespace callspan::runtime {

inline uint64_t TallyWordFor(const format::ChunkHeader* table) {
  return table == nullptr ? 0 : reinterpret_cast<uint64_t>(table + 1) - abi::kTallyBias;
}

// Sends the calling thread's tallies to the table that suits its cursor. For after each move into
// or out of the calls that are shown.
inline void FollowCursorWithTallies(const Thread& thread) {
  const bool shown = ShowsCallees(local.cursor);
  for (uint32_t size = 0; size < kTallySizes; ++size) {
    const TallyTables& tables = thread.tallies[size];
    Publish(local.tallies[size], TallyWordFor(shown ? tables.shown : tables.unshown));
  }
}

// Makes the calling thread's next tallied call take a slow path.
inline void ClearTallyWords() {
  for (uint64_t& word : local.tallies) word = 0;
}

// For a thread without room: its tallies go where nobody reads them, so that its calls stay cheap.
void DiscardTallies();

// Counts a call that the probe could not, for lack of a table. Needs signals blocked.
void AddTally(Thread& thread, uint32_t tally);

// Writes the records that say whose the tallies are.
bool NameTallies() CALLSPAN_LOCKED;

// Calls `visit` with the number of each tally, its count, and whether those calls are shown.
template <typename Visit>
void ForEachTally(const Thread& thread, Visit visit) {
  for (uint32_t size = 0; size < kTallySizes; ++size) {
    const TallyTables& tables = thread.tallies[size];
    for (format::ChunkHeader* table : {tables.shown, tables.unshown}) {
      const uint32_t last = table == nullptr ? 0 : Min(TallyCount(), TallyCapacity(size) - 1);
      for (uint32_t tally = 1; tally <= last; ++tally)
        visit(tally, PayloadOf<uint64_t>(table)[tally], table == tables.shown);
    }
  }
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_THREAD_TALLIES_H_
