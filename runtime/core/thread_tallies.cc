// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/thread_tallies.h"

namespace callspan::runtime {
namespace {

size_t TableBytes(uint32_t size) { return TallyCapacity(size) * sizeof(uint64_t); }

format::ChunkHeader* DiscardingTable(uint32_t size) CALLSPAN_LOCKED {
  static format::ChunkHeader* tables[kTallySizes];
  if (tables[size] == nullptr) {
    tables[size] =
        static_cast<format::ChunkHeader*>(MapPages(sizeof(format::ChunkHeader) + TableBytes(size)));
  }
  return tables[size];
}

format::ChunkHeader* NewTable(const Thread& thread, uint32_t size, bool shown) CALLSPAN_LOCKED {
  using format::ChunkKind;
  if (!NameTallies()) return nullptr;
  format::ChunkHeader* table =
      recording().file.AllocateChunk(shown ? ChunkKind::kTallies : ChunkKind::kUnshownTallies,
                                     TableBytes(size), Need::kTotals, thread.tree.id);
  if (table != nullptr) Publish(table->used, TableBytes(size));
  return table;
}

}  // namespace

void DiscardTallies() {
  const MutexLock lock(live.mutex);
  local.tallies[TallySize()] = TallyWordFor(DiscardingTable(TallySize()));
}

void AddTally(Thread& thread, uint32_t tally) {
  const uint32_t size = TallySize();
  const bool shown = ShowsCallees(local.cursor);
  format::ChunkHeader*& table = shown ? thread.tallies[size].shown : thread.tallies[size].unshown;
  if (table == nullptr && !thread.is_full) {
    const MutexLock lock(live.mutex);
    table = NewTable(thread, size, shown);
  }
  if (table == nullptr) {
    recording().file.NoteAnomaly(format::Anomaly::kCallsLost);
    thread.is_full = true;
    return DiscardTallies();
  }
  ++PayloadOf<uint64_t>(table)[tally];
  FollowCursorWithTallies(thread);
}

bool NameTallies() {
  for (uint32_t& named = recording().named_tallies; named < TallyCount(); ++named) {
    format::TallyRecord record{};
    record.index = named + 1;
    record.function = recording().functions.FileIdOf(TalliedFunction(record.index));
    if (record.function == 0 || recording().records.Append(record) == nullptr) return false;
  }
  return true;
}

}  // namespace callspan::runtime
