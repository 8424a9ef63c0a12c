// SPDX-License-Identifier: Apache-2.0
// Turns one thread's spans into rows in the order of their start, and folds repeats as they come.
//
// Two calls are alike if they are of the same function, ended in the same way, and have like
// callees in the same order, however often each of those was repeated. A run of up to kLongestLoop
// siblings that is like the run before it is added to that one.
#ifndef CALLSPAN_TOOLS_CALLS_REPEAT_FOLDER_H_
#define CALLSPAN_TOOLS_CALLS_REPEAT_FOLDER_H_

#include <cstdint>
#include <vector>

#include "tools/calls/replay_row.h"
#include "tools/stream/span.h"

namespace callspan {

class RepeatFolder : public SpanVisitor {
 public:
  static constexpr size_t kLongestLoop = 16;

  // `thread` is an index into Profile::threads.
  RepeatFolder(uint32_t thread, bool fold) : thread_(thread), fold_(fold) {}

  void OnOpen(const Span& span) override;
  void OnClose(const Span& span) override;
  void OnMarker(const Marker& marker) override;
  bool OnProgress(uint64_t bytes) override;

  size_t pending_rows() const { return rows_.size(); }
  uint64_t bytes_read() const { return bytes_read_; }

  // Gives up the pending rows; later calls are not folded into them. An open call stays pending if
  // it began at or after `young_from_bytes` and has at most `most_rows`.
  std::vector<ReplayRow> TakeRows(uint64_t young_from_bytes, size_t most_rows);

 private:
  // A finished call with the rows under it, or a marker.
  struct Sibling {
    size_t row;
    uint64_t shape;  // A hash of all that makes calls alike.
  };

  struct OpenCall {
    size_t row;
    size_t first_callee;  // In siblings_.
    uint64_t bytes_before;
  };

  void AddSibling(size_t row, uint64_t shape);
  bool FoldLoop(size_t length);

  const uint32_t thread_;
  const bool fold_;
  uint64_t bytes_read_ = 0;
  std::vector<ReplayRow> rows_;
  // The finished callees of the open calls, those of the outermost first.
  std::vector<Sibling> siblings_;
  uint32_t taken_depth_ = 0;    // The outer open calls, whose rows were taken.
  std::vector<OpenCall> open_;  // The rest.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_CALLS_REPEAT_FOLDER_H_
