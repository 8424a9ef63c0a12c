// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/timeline_seek.h"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace callspan {
namespace {

// A label lasts until the outermost call that a view shows has ended, and any chunk may hold that
// end. So after a label all must be read, from where the thread last had no open call.
size_t FirstChunkNeededForLabels(std::span<const Chunk* const> chunks) {
  bool labelled = false;
  size_t first = chunks.size();
  while (first > 0) {
    const std::optional<format::EventSummary>& summary = chunks[--first]->summary;
    labelled |= !summary || (summary->flags & format::kHoldsLabel) != 0;
    if (summary && summary->start_depth > 0 && summary->lowest_depth == 0) break;
  }
  return labelled ? first : chunks.size();
}

}  // namespace

std::vector<bool> ChunksToPassOver(std::span<const Chunk* const> earlier) {
  std::vector<bool> passed(earlier.size());
  // So many of the calls that are open after a chunk stay open.
  uint32_t lasting = std::numeric_limits<uint32_t>::max();
  for (size_t i = FirstChunkNeededForLabels(earlier); i-- > 0;) {
    const std::optional<format::EventSummary>& summary = earlier[i]->summary;
    if (!summary) continue;
    lasting = std::min(lasting, summary->end_depth);
    const bool begins_one = summary->lowest_depth < lasting;
    const bool has_their_values =
        (summary->flags & format::kStartsWithValues) != 0 && summary->start_depth <= lasting;
    passed[i] = !begins_one && !has_their_values;
    lasting = std::min(lasting, summary->lowest_depth);
  }
  return passed;
}

}  // namespace callspan
