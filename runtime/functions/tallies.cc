// SPDX-License-Identifier: Apache-2.0
#include "runtime/functions/tallies.h"

namespace callspan::runtime {
namespace {

// Read without the lock.
ArenaVector<Function> tallied;

}  // namespace

// The assembly for library calls reads it too.
[[gnu::visibility("hidden")]] uint32_t table_size asm("callspan_tally_size") = 0;

uint32_t TallySize() { return LoadShared(table_size); }

uint32_t TallyCount() { return static_cast<uint32_t>(tallied.size()); }

Function TalliedFunction(uint32_t tally) { return tallied[tally - 1]; }

bool AssignTally(Function function) {
  if (function.entry().tally != 0) return true;
  const uint32_t tally = TallyCount() + 1;
  if (tally == TallyCapacity(table_size)) {
    if (table_size + 1 == kTallySizes) return false;
    Publish(table_size, table_size + 1);
    state.callbacks.tallies_grew();
  }
  if (!tallied.Append(state.arena, function)) return false;
  function.entry().tally = tally;
  return true;
}

}  // namespace callspan::runtime
