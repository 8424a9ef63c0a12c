// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/replay.h"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <queue>
#include <utility>
#include <vector>

#include "tools/base/status_macros.h"
#include "tools/calls/repeat_folder.h"
#include "tools/stream/span_cursor.h"
#include "tools/stream/spans.h"

namespace callspan {
namespace {

// The rows that may wait for the end of a call or of a repeat: of all threads, and of each at
// least.
constexpr size_t kPendingRowsInAll = 256 << 10;
constexpr size_t kPendingRowsOfEach = 1024;
// A timeline of this size is read in a fraction of a second, so no repeat in it is cut short.
constexpr uint64_t kQuickTimelineBytes = 32 << 20;
// In a larger one the rows are given up after this much, or this part of what has been read, so
// that a loop of 100 million calls fills the first screen at once and yet takes only 100 rows.
constexpr uint64_t kFirstWindowBytes = 128 << 10;
constexpr uint64_t kWindowDivisor = 16;

struct ReadingLimits {
  size_t pending_rows;
  bool in_windows;
};

ReadingLimits LimitsFor(const Profile& profile) {
  return {
      std::max(kPendingRowsInAll / std::max<size_t>(profile.threads.size(), 1), kPendingRowsOfEach),
      TimelineBytes(profile) > kQuickTimelineBytes};
}

class ThreadRows {
 public:
  ThreadRows(const Profile& profile, const ProcessReader& reader, uint32_t thread,
             const ReplayOptions& options, ReadingLimits limits)
      : limits_(limits),
        folder_(thread, options.fold),
        cursor_(profile, reader, thread, folder_, options.min_ns) {}

  // Null after the last.
  ReplayRow* Front() {
    while (next_ == ready_.size() && !ended_) ReadWindow();
    return next_ == ready_.size() ? nullptr : &ready_[next_];
  }
  void Pop() { ++next_; }

 private:
  void ReadWindow() {
    ready_ = {};
    next_ = 0;
    const uint64_t start = folder_.bytes_read();
    const uint64_t window = std::max(kFirstWindowBytes, start / kWindowDivisor);
    const auto is_full = [&] {
      return folder_.pending_rows() >= limits_.pending_rows ||
             (limits_.in_windows && folder_.bytes_read() - start >= window);
    };
    do {
      ended_ = !cursor_.Step();
    } while (!ended_ && !is_full());
    ready_ = folder_.TakeRows(start + (folder_.bytes_read() - start) / 2, limits_.pending_rows / 2);
  }

  const ReadingLimits limits_;
  RepeatFolder folder_;
  SpanCursor cursor_;
  std::vector<ReplayRow> ready_;
  size_t next_ = 0;
  bool ended_ = false;
};

// A second reading of a thread, which runs ahead of the first to the ends of its long calls.
class EndFinder {
 public:
  explicit EndFinder(std::unique_ptr<ThreadRows> rows) : rows_(std::move(rows)) {}

  // Makes a kCall of a kOpening, unless a running program has overwritten its events meanwhile.
  void Complete(ReplayRow& opening) {
    const std::pair place = {opening.id.sequence, opening.id.ordinal};
    for (bool found = closings_.contains(place); !found; rows_->Pop()) {
      ReplayRow* row = rows_->Front();
      if (row == nullptr) return;
      if (row->kind != ReplayKind::kClosing) continue;
      found = row->id == opening.id;
      closings_[{row->id.sequence, row->id.ordinal}] = *row;
    }
    const uint64_t start_ns = opening.time_ns;
    opening = std::move(closings_.extract(place).mapped());
    opening.kind = ReplayKind::kCall;
    opening.time_ns = start_ns;
  }

 private:
  std::unique_ptr<ThreadRows> rows_;
  std::map<std::pair<uint64_t, uint32_t>, ReplayRow> closings_;  // By sequence and ordinal.
};

class Interleaver {
 public:
  Interleaver(Profile& profile, const ReplayOptions& options)
      : profile_(profile),
        options_(options),
        limits_(LimitsFor(profile)),
        readers_(profile.processes.size()) {}

  absl::Status Run(absl::FunctionRef<bool(const ReplayRow&)> visit) {
    using Turn =
        std::pair<uint64_t, uint32_t>;  // The time of a thread's next row, at the earliest.
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    for (uint32_t thread = 0; thread < profile_.threads.size(); ++thread) {
      turns.emplace(TimelineStartNs(profile_, thread), thread);
    }
    while (!turns.empty()) {
      const uint32_t thread = turns.top().second;
      turns.pop();
      ASSIGN_OR_RETURN(Reading* const reading, Open(thread));
      ReplayRow* row = reading->rows->Front();
      for (; row != nullptr && (turns.empty() || row->time_ns <= turns.top().first);
           row = reading->rows->Front()) {
        if (Prepare(*reading, *row) && !visit(*row)) return absl::OkStatus();
        reading->rows->Pop();
      }
      if (row == nullptr) {
        readings_.erase(thread);
      } else {
        turns.emplace(row->time_ns, thread);
      }
    }
    return absl::OkStatus();
  }

 private:
  // A thread has one only from its first row to its last, and a file is open only for those.
  struct Reading {
    std::shared_ptr<const ProcessReader> reader;
    std::unique_ptr<ThreadRows> rows;
    std::unique_ptr<EndFinder> ends;
  };

  absl::StatusOr<Reading*> Open(uint32_t thread) {
    Reading& reading = readings_[thread];
    if (reading.rows != nullptr) return &reading;
    const uint32_t process = profile_.threads[thread].process;
    reading.reader = readers_[process].lock();
    if (reading.reader == nullptr) {
      ASSIGN_OR_RETURN(ProcessReader reader, OpenProcess(profile_, process));
      readers_[process] = reading.reader = std::make_shared<const ProcessReader>(std::move(reader));
    }
    reading.rows = RowsOf(*reading.reader, thread);
    return &reading;
  }

  std::unique_ptr<ThreadRows> RowsOf(const ProcessReader& reader, uint32_t thread) const {
    return std::make_unique<ThreadRows>(profile_, reader, thread, options_, limits_);
  }

  // Returns whether the row is to be visited.
  bool Prepare(Reading& reading, ReplayRow& row) const {
    if (!options_.whole_calls) return true;
    if (row.kind == ReplayKind::kOpening) {
      if (reading.ends == nullptr)
        reading.ends = std::make_unique<EndFinder>(RowsOf(*reading.reader, row.thread));
      reading.ends->Complete(row);
    }
    return row.kind != ReplayKind::kClosing;
  }

  Profile& profile_;
  const ReplayOptions& options_;
  const ReadingLimits limits_;
  std::vector<std::weak_ptr<const ProcessReader>> readers_;  // By process.
  std::map<uint32_t, Reading> readings_;                     // By thread.
};

}  // namespace

absl::Status Replay(Profile& profile, const ReplayOptions& options,
                    absl::FunctionRef<bool(const ReplayRow&)> visit) {
  RETURN_IF_ERROR(RequireTimeline(profile, "`replay`"));
  return Interleaver(profile, options).Run(visit);
}

}  // namespace callspan
