// SPDX-License-Identifier: Apache-2.0
// A fixture that writes the samples of an imagined process.
#ifndef CALLSPAN_TESTS_SUPPORT_SAMPLED_RUN_H_
#define CALLSPAN_TESTS_SUPPORT_SAMPLED_RUN_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/format/samples.h"
#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"
#include "tools/recording/symbols.h"

namespace callspan::test {

inline constexpr uint64_t kInterval = 1000;

// A function, and the line of app.c that runs in it; zero if it has no source.
using Frame = std::pair<std::string, uint32_t>;

class SamplesTest : public EndToEndTest {
 protected:
  void Begin(format::Mode mode) {
    recording_.emplace(mode);
    recording_->process().sample_interval_ns = kInterval;
    recording_->process().start_realtime_ns = uint64_t{1} << 62;  // After any source was written.
    thread_ = &recording_->AddThread();
    frames_ = {{1, 0, format::SampleFrameKind::kThread, thread_->record().tree, 0, {}}};
  }

  uint32_t AddFrame(uint32_t parent, format::SampleFrameKind kind, uint64_t address) {
    const auto id = static_cast<uint32_t>(frames_.size() + 1);
    frames_.push_back({id, parent, kind, 1, address, {}});
    return id;
  }

  // Adds a thread, and returns the frame that its stacks start under.
  uint32_t AddThreadFrame(const std::string& name) {
    const uint32_t id = AddFrame(0, format::SampleFrameKind::kThread, 0);
    frames_.back().owner = recording_->AddThread(name).record().tree;
    return id;
  }

  // A new address, at which each of the frames is inlined into the one before.
  uint32_t AddCode(uint32_t parent, const std::vector<Frame>& inlined,
                   format::SampleFrameKind kind = format::SampleFrameKind::kCode) {
    const uint64_t address = frames_.size();
    for (const auto& [symbol, line] : inlined) {
      const uint32_t file = symbols_.AddText(line != 0 ? dir().Path("app.c") : "");
      symbols_.frames.push_back({address, 1, symbols_.AddText(symbol), file, 0, file, line});
    }
    return AddFrame(parent, kind, address);
  }

  uint32_t AddCursor() {
    return AddFrame(1, format::SampleFrameKind::kNode, thread_->CursorAddress());
  }

  void AddSamples(uint32_t frame, uint32_t count, format::SampleState state = format::kRunning) {
    frames_[frame - 1].samples[state] += count;
    if (state == format::kRunning) frames_[0].samples[state] += count;
    now_ += count * kInterval;
    log_.push_back({recording_->process().start.ticks + now_, frame,
                    count << format::TimedSample::kStateBits | state});
  }

  // Line 1 of main calls parse, whose line 2 has peek inlined, and whose line 3 calls memcpy.
  void RecordStacks() {
    Begin(format::Mode::kSample);
    dir().Write("app.c", "parse();\n\tpeek();\nmemcpy();\nreturn *p;\n");
    const uint32_t start = AddCode(1, {{"_start", 0}});
    const uint32_t main = AddCode(start, {{"main", 1}});
    AddSamples(AddCode(main, {{"parse", 2}, {"peek", 4}}), 5);
    AddSamples(AddCode(AddCode(main, {{"parse", 3}}), {{"memcpy", 0}}), 3);
    AddSamples(main, 2);
    AddSamples(start, 1);
    thread_->record().end_ticks += now_;
    Write();
  }

  template <typename Entry>
  static std::string BytesOf(const std::vector<Entry>& entries) {
    return {reinterpret_cast<const char*>(entries.data()), entries.size() * sizeof(Entry)};
  }

  void Write() {
    recording_->AddChunk(format::ChunkKind::kSampleFrames, BytesOf(frames_));
    recording_->AddChunk(format::ChunkKind::kSamples, BytesOf(log_));
    recording_->AddChunk(format::ChunkKind::kSymbols, symbols_.Payload());
    dir().Write(kRecording, recording_->Bytes());
  }

  // Self samples by line; zero stands for the thread's row.
  std::map<int64_t, int64_t> Lines(const Strings& options = {}) {
    std::map<int64_t, int64_t> lines;
    for (const Json& row : Query(Strings{"lines", kRecording} + options)["lines"].Items()) {
      lines[row["line"].IsNull() ? 0 : row["line"].Int()] += row["self_samples"].Int();
    }
    return lines;
  }

  std::optional<RecordingBuilder> recording_;
  ThreadBuilder* thread_ = nullptr;

 private:
  std::vector<format::SampleFrame> frames_;
  std::vector<format::TimedSample> log_;
  EmbeddedSymbols symbols_;
  uint64_t now_ = 0;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_SUPPORT_SAMPLED_RUN_H_
