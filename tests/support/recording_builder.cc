// SPDX-License-Identifier: Apache-2.0
#include "tests/support/recording_builder.h"

#include <algorithm>
#include <cstring>

namespace callspan::test {
namespace {

using format::ChunkKind;
using format::EventKind;
using format::Unit;

constexpr uint64_t kStartTicks = 1'000'000;
// Small, so that most tests have trees of several chunks, far apart and at falling addresses.
constexpr uint32_t kNodesPerChunk = 8;
constexpr uint64_t kSpareBytes = 128;

template <typename T>
std::string BytesOf(const T* values, size_t count = 1) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

std::string ChunkBytes(format::ChunkHeader header, std::string payload, uint64_t spare = 0) {
  header.used = payload.size();
  payload.resize((payload.size() + spare + format::kChunkAlignment - 1) &
                 ~(format::kChunkAlignment - 1));
  header.size = sizeof(header) + payload.size();
  return BytesOf(&header) + payload;
}

format::ChunkHeader Header(ChunkKind kind, uint32_t tree = 0, uint64_t address = 0) {
  return {kind, 0, 0, 0, address, tree, 0, {}};
}

bool OnTimeline(const format::Node& node) {
  return (node.flags & (format::kNodeCounted | format::kNodeHidden | format::kNodeLine)) == 0;
}

}  // namespace

ThreadBuilder::ThreadBuilder(RecordingBuilder& recording, const format::ThreadRecord& record)
    : recording_(recording), record_(record), nodes_(1), last_event_ticks_(record.start_ticks) {
  nodes_[0].frame = format::kFrameClosed;
  timeline_.push_back({{0, record.start_ticks, 0, record.tid, 0}, {}});
}

ThreadBuilder& ThreadBuilder::Enter(const std::string& symbol, uint16_t flags) {
  return Enter(recording_.IdOf(symbol), flags);
}

ThreadBuilder& ThreadBuilder::Enter(uint32_t function, uint16_t flags) {
  const bool shown = StepTo(function, flags);
  ++nodes_[path_.back()].calls;
  if (!shown) return *this;
  if (function <= format::kMaxShortFunction && PutShort(1)) {
    timeline_.back().units.push_back(static_cast<Unit>(function));
  } else {
    PutLong(EventKind::kEnter, {function});
  }
  return *this;
}

ThreadBuilder& ThreadBuilder::Resume(const std::string& symbol) {
  const uint32_t function = recording_.IdOf(symbol);
  StepTo(function, 0);
  PutLong(EventKind::kResume, {function});
  return *this;
}

ThreadBuilder& ThreadBuilder::Exit() {
  if (StepBack() && !PutShort(format::kExitBit)) {
    PutLong(EventKind::kAdvance, {});
    PutShort(format::kExitBit);
  }
  return *this;
}

ThreadBuilder& ThreadBuilder::Unwind(uint32_t depth, format::UnwindReason reason) {
  while (nodes_[path_.back()].timeline_depth > depth) StepBack();
  PutLong(EventKind::kUnwind, {depth, static_cast<uint64_t>(reason)});
  return *this;
}

ThreadBuilder& ThreadBuilder::Work(uint64_t ns) {
  nodes_[path_.back()].self_ticks += ns;
  record_.end_ticks += ns;
  return *this;
}

ThreadBuilder& ThreadBuilder::Wait(uint64_t ns, uint64_t preempted_ns) {
  PutLong(EventKind::kAdvance, {});
  Work(ns);
  nodes_[path_.back()].wait_ns += ns;
  nodes_[path_.back()].preempted_ns += preempted_ns;
  PutLong(EventKind::kWait, {ns, preempted_ns});
  return *this;
}

ThreadBuilder& ThreadBuilder::Marker(const std::string& text) {
  PutText(EventKind::kMarker, text);
  return *this;
}

ThreadBuilder& ThreadBuilder::Label(const std::string& text) {
  PutText(EventKind::kLabel, text);
  return *this;
}

ThreadBuilder& ThreadBuilder::Seal() {
  PutLong(EventKind::kAdvance, {});
  const uint64_t node = path_.size() == 1 ? 0 : AddressOf(path_.back());
  timeline_.push_back({{timeline_.back().header.sequence + 1, record_.end_ticks, node, record_.tid,
                        format::kTimelineContinues},
                       {}});
  return *this;
}

ThreadBuilder& ThreadBuilder::Discard() {
  Seal();
  timeline_.erase(timeline_.end() - 2);
  // As the runtime begins each kept session.
  if (path_.size() == 1) timeline_.back().header.flags = 0;
  return *this;
}

uint64_t ThreadBuilder::AddressOf(uint32_t node) const {
  return (uint64_t{record_.tree} << 40) - uint64_t{node / kNodesPerChunk} * 4096 +
         node % kNodesPerChunk * sizeof(format::Node);
}

bool ThreadBuilder::StepTo(uint32_t function, uint16_t flags) {
  const uint32_t parent = path_.back();
  const auto [child, added] = children_.try_emplace({parent, function, flags}, nodes_.size());
  if (added) {
    format::Node node = {};
    node.function = function;
    node.parent = AddressOf(parent);
    node.depth = static_cast<uint32_t>(path_.size());
    node.flags = flags;
    node.timeline_depth = nodes_[parent].timeline_depth + (OnTimeline(node) ? 1 : 0);
    nodes_.push_back(node);
  }
  path_.push_back(child->second);
  nodes_[child->second].frame = 0;
  return OnTimeline(nodes_[child->second]);
}

bool ThreadBuilder::StepBack() {
  format::Node& node = nodes_[path_.back()];
  node.frame = format::kFrameClosed;
  path_.pop_back();
  return OnTimeline(node);
}

bool ThreadBuilder::PutShort(Unit bias) {
  const uint64_t delta = record_.end_ticks - last_event_ticks_;
  if (delta > format::kMaxDelta) return false;
  timeline_.back().units.push_back(static_cast<Unit>(bias + delta));
  last_event_ticks_ = record_.end_ticks;
  return true;
}

// First brings the timeline up to date, which is all that kAdvance does.
void ThreadBuilder::PutLong(EventKind kind, std::initializer_list<uint64_t> numbers) {
  const auto put = [&](EventKind event, std::initializer_list<uint64_t> operands) {
    Unit units[2 + 2 * format::kMaxNumberUnits] = {format::kEscape, static_cast<Unit>(event)};
    Unit* end = units + 2;
    for (const uint64_t operand : operands) end = format::PutNumber(end, operand);
    timeline_.back().units.insert(timeline_.back().units.end(), units, end);
  };
  if (record_.end_ticks != last_event_ticks_)
    put(EventKind::kAdvance, {record_.end_ticks - last_event_ticks_});
  last_event_ticks_ = record_.end_ticks;
  if (kind != EventKind::kAdvance) put(kind, numbers);
}

void ThreadBuilder::PutText(EventKind kind, const std::string& text) {
  PutLong(kind, {text.size()});
  std::vector<Unit>& units = timeline_.back().units;
  const size_t start = units.size();
  units.resize(start + (text.size() + 1) / 2);
  text.copy(reinterpret_cast<char*>(units.data() + start), text.size());
}

RecordingBuilder::RecordingBuilder(format::Mode mode, uint32_t pid) {
  process_.run_id = pid;
  process_.pid = pid;
  process_.birth = pid;
  process_.parent_pid = 1;
  process_.rank = -1;
  process_.flags = format::kExited | format::kMonotonicClock;
  process_.mode = mode;
  process_.start_realtime_ns = 1'700'000'000'000'000'000;
  process_.start = process_.clocks[0] = {kStartTicks, kStartTicks};
  std::strcpy(process_.host, "test-host");
  AddSetting("command", "/bin/app");
  AddModule("/bin/app", "app");
}

ThreadBuilder& RecordingBuilder::AddThread(const std::string& name) {
  format::ThreadRecord record = {};
  record.tree = static_cast<uint32_t>(threads_.size() + 1);
  record.tid = process_.pid + record.tree - 1;
  record.thread_count = 1;
  record.start_ticks = record.end_ticks = kStartTicks;
  name.copy(record.name, sizeof(record.name) - 1);
  return threads_.emplace_back(*this, record);
}

void RecordingBuilder::AddModule(const std::string& path, const std::string& build_id) {
  format::ModuleRecord record = {{}, ++module_count_, 0, {}};
  record.build_id_size = static_cast<uint32_t>(
      build_id.copy(reinterpret_cast<char*>(record.build_id), sizeof(record.build_id)));
  AddRecord(record, {path});
}

uint32_t RecordingBuilder::AddFunction(const std::string& symbol, const std::string& file,
                                       uint32_t line, format::FunctionKind kind) {
  const uint32_t module = kind == format::FunctionKind::kSpan ? 0 : module_count_;
  AddRecord(format::FunctionRecord{{}, ++function_count_, kind, {}, module, line, 0},
            {symbol, file});
  if (kind != format::FunctionKind::kLine) function_ids_[symbol] = function_count_;
  return function_count_;
}

uint32_t RecordingBuilder::IdOf(const std::string& symbol) {
  const auto found = function_ids_.find(symbol);
  return found == function_ids_.end() ? AddFunction(symbol) : found->second;
}

void RecordingBuilder::AddSetting(const std::string& name, const std::string& value) {
  AddRecord(format::SettingRecord{}, {name, value});
}

void RecordingBuilder::AddChunk(ChunkKind kind, const std::string& payload, uint32_t flags,
                                uint32_t tree) {
  format::ChunkHeader header = Header(kind, tree);
  header.flags = flags;
  other_chunks_ += ChunkBytes(header, payload);
}

std::string RecordingBuilder::Serialized(format::RecordKind kind, const void* record, size_t size,
                                         const std::vector<std::string>& strings) {
  std::string bytes(static_cast<const char*>(record), size);
  for (const std::string& text : strings) bytes += text + '\0';
  bytes.resize((bytes.size() + 7) / 8 * 8);
  const format::RecordHeader header = {kind, static_cast<uint32_t>(bytes.size())};
  return bytes.replace(0, sizeof(header), BytesOf(&header));
}

std::string RecordingBuilder::ThreadChunks(const ThreadBuilder& thread) const {
  const uint32_t tree = thread.record_.tree;
  std::string chunks;
  for (uint32_t first = 0; first < thread.nodes_.size(); first += kNodesPerChunk) {
    const size_t count = std::min<size_t>(kNodesPerChunk, thread.nodes_.size() - first);
    chunks += ChunkBytes(Header(ChunkKind::kNodes, tree, thread.AddressOf(first)),
                         BytesOf(&thread.nodes_[first], count), kSpareBytes);
  }
  if (process_.mode != format::Mode::kTrace) return chunks;
  // As in a real file, the buffer comes before the chunks that were sealed from it.
  ThreadBuilder::TimelineChunk buffer = thread.timeline_.back();
  buffer.header.flags |= format::kTimelineOpen;
  buffer.units.resize(buffer.units.size() + kSpareBytes);
  const auto add = [&](const ThreadBuilder::TimelineChunk& chunk) {
    chunks += ChunkBytes(Header(ChunkKind::kTimeline, tree),
                         BytesOf(&chunk.header) + BytesOf(chunk.units.data(), chunk.units.size()));
  };
  add(buffer);
  std::for_each(thread.timeline_.begin(), thread.timeline_.end() - 1, add);
  return chunks;
}

std::string RecordingBuilder::Bytes() const {
  std::string records = records_;
  std::string thread_chunks;
  for (const ThreadBuilder& thread : threads_) {
    records += Serialized(format::RecordKind::kThread, &thread.record_, sizeof(thread.record_), {});
    thread_chunks += ThreadChunks(thread);
  }
  const std::string chunks = ChunkBytes(Header(ChunkKind::kProcess), BytesOf(&process_)) +
                             ChunkBytes(Header(ChunkKind::kRecords), records, kSpareBytes) +
                             ChunkBytes(Header(ChunkKind::kFree), "", kSpareBytes) + thread_chunks +
                             other_chunks_;
  format::FileHeader header = {{}, format::kVersion, 0, sizeof(header) + chunks.size(), {}};
  std::ranges::copy(format::kMagic, header.magic);
  return BytesOf(&header) + chunks;
}

}  // namespace callspan::test
