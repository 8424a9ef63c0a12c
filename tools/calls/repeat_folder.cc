// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/repeat_folder.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "absl/hash/hash.h"
#include "tools/stream/recorded_values.h"

namespace callspan {
namespace {

uint64_t OwnShape(const ReplayRow& row) {
  uint64_t shape = absl::HashOf(uint64_t{row.function} << 32 | row.tid, row.flags);
  if (row.values != nullptr) shape = absl::HashOf(shape, row.values->Text());
  return row.text.empty() ? shape : absl::HashOf(shape, row.text);
}

void AddRepeat(const ReplayRow& repeat, ReplayRow& sum) {
  sum.joins_previous |= repeat.joins_previous;
  sum.joins_next |= repeat.joins_next;
  sum.count += repeat.count;
  sum.wall_ns += repeat.wall_ns;
  sum.wait_ns += repeat.wait_ns;
  sum.preempted_ns += repeat.preempted_ns;
}

void DescribeValues(const Span& span, ReplayRow& row) {
  if (span.values != nullptr) row.values = std::make_shared<CallValues>(span.values->Decode());
}

void DescribeStart(const Span& span, uint32_t thread, ReplayRow& row) {
  row.flags = span.flags;
  row.depth = span.depth;
  row.function = span.function;
  row.thread = thread;
  row.tid = span.tid;
  row.id = span.id;
  row.time_ns = span.start_ns;
  DescribeValues(span, row);
}

void DescribeEnd(const Span& span, ReplayRow& row) {
  row.flags = span.flags;
  row.wall_ns = span.wall_ns();
  row.wait_ns = span.wait_ns;
  row.preempted_ns = span.preempted_ns;
  if (!span.label.empty()) row.text = std::string(span.label);
  DescribeValues(span, row);
}

}  // namespace

void RepeatFolder::OnOpen(const Span& span) {
  open_.push_back({rows_.size(), siblings_.size(), bytes_read_});
  DescribeStart(span, thread_, rows_.emplace_back());
}

void RepeatFolder::OnClose(const Span& span) {
  if (open_.empty()) {
    ReplayRow& row = rows_.emplace_back();
    DescribeStart(span, thread_, row);
    DescribeEnd(span, row);
    row.kind = ReplayKind::kClosing;
    row.time_ns = span.end_ns;
    siblings_.clear();
    --taken_depth_;
    return;
  }
  const OpenCall call = open_.back();
  open_.pop_back();
  DescribeEnd(span, rows_[call.row]);
  if (!fold_) return;
  uint64_t shape = OwnShape(rows_[call.row]);
  for (const Sibling& callee : std::span(siblings_).subspan(call.first_callee)) {
    shape = absl::HashOf(shape, callee.shape);
  }
  siblings_.resize(call.first_callee);
  AddSibling(call.row, shape);
}

void RepeatFolder::OnMarker(const Marker& marker) {
  rows_.push_back({.kind = ReplayKind::kMarker,
                   .depth = taken_depth_ + static_cast<uint32_t>(open_.size()),
                   .thread = thread_,
                   .tid = marker.tid,
                   .time_ns = marker.time_ns,
                   .text = std::string(marker.text)});
  if (fold_) AddSibling(rows_.size() - 1, OwnShape(rows_.back()));
}

bool RepeatFolder::OnProgress(uint64_t bytes) {
  bytes_read_ += bytes;
  return true;
}

void RepeatFolder::AddSibling(size_t row, uint64_t shape) {
  siblings_.push_back({row, shape});
  const size_t count = siblings_.size() - (open_.empty() ? 0 : open_.back().first_callee);
  for (size_t length = 1; length <= std::min(count / 2, kLongestLoop) && !FoldLoop(length);
       ++length) {
  }
}

bool RepeatFolder::FoldLoop(size_t length) {
  const std::span<const Sibling> first = std::span(siblings_).last(2 * length).first(length);
  const std::span<const Sibling> repeat = std::span(siblings_).last(length);
  for (size_t i = length; i-- > 0;) {
    if (first[i].shape != repeat[i].shape) return false;
  }
  const size_t row_count = repeat[0].row - first[0].row;
  if (rows_.size() - repeat[0].row != row_count) return false;
  // A loop that joined the two runs is now inside this one.
  rows_[first.back().row].joins_next = false;
  rows_[repeat[0].row].joins_previous = false;
  for (size_t row = first[0].row; row < repeat[0].row; ++row)
    AddRepeat(rows_[row + row_count], rows_[row]);
  for (size_t i = 1; i < length; ++i) {
    rows_[first[i - 1].row].joins_next = true;
    rows_[first[i].row].joins_previous = true;
  }
  rows_.resize(repeat[0].row);
  siblings_.resize(siblings_.size() - length);
  return true;
}

std::vector<ReplayRow> RepeatFolder::TakeRows(uint64_t young_from_bytes, size_t most_rows) {
  const auto young = std::ranges::find_if(open_, [&](const OpenCall& call) {
    return call.bytes_before >= young_from_bytes && rows_.size() - call.row <= most_rows;
  });
  const size_t row_count = young == open_.end() ? rows_.size() : young->row;
  const size_t sibling_count = young == open_.end() ? siblings_.size() : young->first_callee;
  for (auto call = open_.begin(); call != young; ++call) {
    rows_[call->row].kind = ReplayKind::kOpening;
    ++taken_depth_;
  }
  open_.erase(open_.begin(), young);
  siblings_.erase(siblings_.begin(), siblings_.begin() + static_cast<ptrdiff_t>(sibling_count));
  for (Sibling& sibling : siblings_) sibling.row -= row_count;
  for (OpenCall& call : open_) {
    call.row -= row_count;
    call.first_callee -= sibling_count;
  }
  std::vector<ReplayRow> taken = std::move(rows_);
  const auto rest = taken.begin() + static_cast<ptrdiff_t>(row_count);
  rows_ = {std::make_move_iterator(rest), std::make_move_iterator(taken.end())};
  taken.erase(rest, taken.end());
  return taken;
}

}  // namespace callspan
