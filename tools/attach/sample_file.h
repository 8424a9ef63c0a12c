// SPDX-License-Identifier: Apache-2.0
// Writes a recording in sample mode, as the runtime would. Ticks are nanoseconds of this process's
// CLOCK_MONOTONIC.
#ifndef CALLSPAN_TOOLS_ATTACH_SAMPLE_FILE_H_
#define CALLSPAN_TOOLS_ATTACH_SAMPLE_FILE_H_

#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "runtime/format/records.h"
#include "runtime/format/samples.h"
#include "tools/attach/plan.h"
#include "tools/live/live_process.h"
#include "tools/recording/writer.h"

namespace callspan::attach {

class SampleFile {
 public:
  // Code, as a SampleFrame names it.
  struct Place {
    uint32_t module = 0;
    uint64_t address = 0;
  };

  // `out` is as for RecordingWriter. The recording of process `pid` begins now.
  SampleFile(std::FILE* out, uint32_t pid, const Plan& plan, uint64_t interval_ns);

  Place PlaceOf(const MachineFrame& frame);

  // These give the id of a SampleFrame. A stack has its innermost place first.
  uint32_t ThreadFrame(uint32_t tree);
  uint32_t StackFrame(uint32_t thread_frame, const std::vector<Place>& stack, bool is_whole);
  uint32_t UnsampledFrame(uint32_t thread_frame);

  // One sample of a running thread.
  void AddInterruption(uint32_t thread_frame, uint32_t frame, uint64_t time_ns);
  void AddSamples(uint32_t frame, format::SampleState state, uint64_t count, uint64_t time_ns);
  // Writes the times of the samples so far, if there are many. Later ones must not be earlier.
  void WriteTimesIfMany();

  void AddThread(const format::ThreadRecord& thread) { writer_.AddRecord(thread); }
  void AddWarning(const Warning& warning) { writer_.AddWarning(warning); }
  void NoteAnomaly(format::Anomaly anomaly, uint64_t count = 1);

  // `flags` are format::ProcessFlags.
  void Finish(uint64_t end_ns, const format::ResourceUse& resources, uint32_t flags);

 private:
  using FrameKey = std::tuple<uint32_t, format::SampleFrameKind, uint32_t, uint64_t>;

  uint32_t Child(uint32_t parent, format::SampleFrameKind kind, Place place);
  void WriteTimes();

  std::FILE* out_;
  RecordingWriter writer_;
  format::Process header_;
  const uint64_t max_size_;
  const size_t max_frames_;
  std::map<std::pair<std::string, std::string>, uint32_t> modules_;  // By path and build id.
  std::vector<format::SampleFrame> frames_;                          // By id, less one.
  absl::flat_hash_map<FrameKey, uint32_t> frame_ids_;
  std::vector<format::TimedSample> times_;
};

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_SAMPLE_FILE_H_
