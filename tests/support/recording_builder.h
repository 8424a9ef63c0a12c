// SPDX-License-Identifier: Apache-2.0
// Writes the recording of an imagined process, whose times are exact:
//
//   RecordingBuilder recording(format::Mode::kTrace);
//   recording.AddThread("worker").Enter("main").Call("f", 30).Wait(100).Exit();
//   dir.Write("a.cspan", recording.Bytes());
//
// A tick is a nanosecond. Functions are named by their symbols.
#ifndef CALLSPAN_TESTS_SUPPORT_RECORDING_BUILDER_H_
#define CALLSPAN_TESTS_SUPPORT_RECORDING_BUILDER_H_

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "runtime/format/file.h"
#include "runtime/format/node.h"
#include "runtime/format/records.h"
#include "runtime/format/timeline.h"

namespace callspan::test {

class RecordingBuilder;

class ThreadBuilder {
 public:
  ThreadBuilder(RecordingBuilder& recording, const format::ThreadRecord& record);

  // `flags` are format::NodeFlags. Exit also leaves a statement.
  ThreadBuilder& Enter(const std::string& symbol, uint16_t flags = 0);
  ThreadBuilder& Enter(uint32_t function, uint16_t flags = 0);
  // A frame that began elsewhere, as after a fork.
  ThreadBuilder& Resume(const std::string& symbol);
  ThreadBuilder& Exit();
  // Ends calls until `depth` are open.
  ThreadBuilder& Unwind(uint32_t depth, format::UnwindReason reason);
  ThreadBuilder& Work(uint64_t ns);
  ThreadBuilder& Wait(uint64_t ns, uint64_t preempted_ns = 0);
  ThreadBuilder& Call(const std::string& symbol, uint64_t ns) {
    return Enter(symbol).Work(ns).Exit();
  }
  ThreadBuilder& Marker(const std::string& text);
  ThreadBuilder& Label(const std::string& text);

  // Starts the next chunk of the timeline. The last one is written as the open buffer.
  ThreadBuilder& Seal();
  // The same, but the events since the last chunk are lost, as with CALLSPAN_KEEP.
  ThreadBuilder& Discard();

  uint64_t CursorAddress() const { return AddressOf(path_.back()); }
  format::ThreadRecord& record() { return record_; }

 private:
  friend class RecordingBuilder;

  struct TimelineChunk {
    format::TimelineHeader header;
    std::vector<format::Unit> units;
  };

  uint64_t AddressOf(uint32_t node) const;
  // Returns whether the timeline shows the node.
  bool StepTo(uint32_t function, uint16_t flags);
  bool StepBack();
  bool PutShort(format::Unit bias);
  void PutLong(format::EventKind kind, std::initializer_list<uint64_t> numbers);
  void PutText(format::EventKind kind, const std::string& text);

  RecordingBuilder& recording_;
  format::ThreadRecord record_;
  std::vector<format::Node> nodes_;
  std::map<std::tuple<uint32_t, uint32_t, uint16_t>, uint32_t> children_;
  std::vector<uint32_t> path_ = {0};
  std::vector<TimelineChunk> timeline_;
  uint64_t last_event_ticks_;
};

class RecordingBuilder {
 public:
  explicit RecordingBuilder(format::Mode mode = format::Mode::kTime, uint32_t pid = 100);
  RecordingBuilder(const RecordingBuilder&) = delete;

  // It has exited, on the host "test-host", unless this is changed.
  format::Process& process() { return process_; }

  // Tids count up from the pid. Each thread starts at time zero.
  ThreadBuilder& AddThread(const std::string& name = "app");
  // Later functions are in this module; the first is "/bin/app".
  void AddModule(const std::string& path, const std::string& build_id);
  // From now on the symbol stands for this function. Returns its id.
  uint32_t AddFunction(const std::string& symbol, const std::string& file = "", uint32_t line = 0,
                       format::FunctionKind kind = format::FunctionKind::kFunction);
  uint32_t IdOf(const std::string& symbol);
  void AddSetting(const std::string& name, const std::string& value);
  void AddChunk(format::ChunkKind kind, const std::string& payload, uint32_t flags = 0,
                uint32_t tree = 0);

  // Fills in the record's header.
  template <typename Record>
  void AddRecord(Record record, const std::vector<std::string>& strings = {}) {
    records_ += Serialized(Record::kKind, &record, sizeof(record), strings);
  }

  std::string Bytes() const;

 private:
  static std::string Serialized(format::RecordKind kind, const void* record, size_t size,
                                const std::vector<std::string>& strings);
  std::string ThreadChunks(const ThreadBuilder& thread) const;

  format::Process process_ = {};
  std::deque<ThreadBuilder> threads_;
  std::string records_;
  std::string other_chunks_;
  std::map<std::string, uint32_t> function_ids_;
  uint32_t function_count_ = 0;
  uint32_t module_count_ = 0;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_SUPPORT_RECORDING_BUILDER_H_
