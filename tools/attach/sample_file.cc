// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/sample_file.h"

#include <sys/utsname.h>

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <iterator>

#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "runtime/format/file_start.h"
#include "tools/attach/task_use.h"
#include "tools/base/hex.h"
#include "tools/recording/looks.h"
#include "tools/recording/proc_files.h"
#include "tools/run/run_environment.h"

namespace callspan::attach {
namespace {

using format::SampleFrameKind;

template <typename Item>
absl::string_view BytesOfArray(const Item* items, size_t count) {
  return {reinterpret_cast<const char*>(items), count * sizeof(Item)};
}

format::Process HeaderFor(uint32_t pid, const Plan& plan, uint64_t interval_ns) {
  format::Process header = {};
  header.run_id = ExportRunId();
  header.pid = pid;
  header.parent_pid = static_cast<uint32_t>(StatusNumber(pid, "PPid"));
  header.birth = BirthOf(pid);
  header.parent_birth = BirthOf(header.parent_pid);
  header.rank = -1;
  header.flags = format::kMonotonicClock;
  header.mode = format::Mode::kSample;
  header.sample_clock = plan.sample_clock;
  header.sample_interval_ns = interval_ns;
  header.start_realtime_ns = absl::GetCurrentTimeNanos();
  header.start.ticks = header.start.monotonic_ns = MonotonicNowNs();
  header.control = {format::Activity::kPaused, format::Activity::kPaused, 0};
  utsname machine = {};
  uname(&machine);
  std::ranges::copy(machine.nodename, header.host);
  return header;
}

std::string CommandLineOf(uint32_t pid) {
  constexpr size_t kLongestCommand = 1023;
  std::ifstream file(ProcPath(ThreadWithMemory(pid), "cmdline"));
  std::string words(std::istreambuf_iterator<char>(file), {});
  std::ranges::replace(words, '\0', ' ');
  return std::string(absl::StripTrailingAsciiWhitespace(words).substr(0, kLongestCommand));
}

}  // namespace

SampleFile::SampleFile(std::FILE* out, uint32_t pid, const Plan& plan, uint64_t interval_ns)
    : out_(out),
      writer_(out, 0, false),
      header_(HeaderFor(pid, plan, interval_ns)),
      max_size_(plan.max_size),
      max_frames_(
          std::min<size_t>(plan.max_paths, plan.max_size / 4 / sizeof(format::SampleFrame))) {
  writer_.AddChunk(format::ChunkKind::kProcess, BytesOfArray(&header_, 1));
  writer_.AddRecord(format::SettingRecord{}, {"command", CommandLineOf(pid)});
  for (const auto& [info, value] : ExportedVariables()) {
    if (info.help != nullptr) writer_.AddRecord(format::SettingRecord{}, {info.name, value});
  }
}

SampleFile::Place SampleFile::PlaceOf(const MachineFrame& frame) {
  const RecordedModule& module = frame.module;
  if (module.path.empty()) return {};
  const auto [known, is_new] =
      modules_.try_emplace({module.path, module.build_id}, modules_.size() + 1);
  if (is_new) {
    format::ModuleRecord record = {};
    record.id = known->second;
    record.build_id_size =
        BytesOfHex(module.build_id)
            .copy(reinterpret_cast<char*>(record.build_id), sizeof(record.build_id));
    writer_.AddRecord(record, {module.path});
  }
  return {known->second, frame.address};
}

uint32_t SampleFile::Child(uint32_t parent, SampleFrameKind kind, Place place) {
  const auto next_id = static_cast<uint32_t>(frames_.size() + 1);
  const auto [known, is_new] =
      frame_ids_.try_emplace({parent, kind, place.module, place.address}, next_id);
  if (is_new) frames_.push_back({next_id, parent, kind, place.module, place.address, {}});
  return known->second;
}

uint32_t SampleFile::ThreadFrame(uint32_t tree) {
  return Child(0, SampleFrameKind::kThread, {tree});
}

uint32_t SampleFile::UnsampledFrame(uint32_t thread_frame) {
  return Child(thread_frame, SampleFrameKind::kUnsampled, {});
}

uint32_t SampleFile::StackFrame(uint32_t thread_frame, const std::vector<Place>& stack,
                                bool is_whole) {
  const auto truncated = [&] {
    NoteAnomaly(format::Anomaly::kStacksTruncated);
    return Child(thread_frame, SampleFrameKind::kTruncated, {});
  };
  uint32_t frame = is_whole ? thread_frame : truncated();
  for (auto place = stack.rbegin(); place != stack.rend(); ++place) {
    if (frames_.size() >= max_frames_ &&
        !frame_ids_.contains({frame, SampleFrameKind::kCode, place->module, place->address})) {
      // Innermost places are no more than the instructions of the program.
      return Child(truncated(), SampleFrameKind::kCode, stack.front());
    }
    frame = Child(frame, SampleFrameKind::kCode, *place);
  }
  return frame;
}

void SampleFile::AddInterruption(uint32_t thread_frame, uint32_t frame, uint64_t time_ns) {
  ++frames_[thread_frame - 1].samples[format::kRunning];
  AddSamples(frame, format::kRunning, 1, time_ns);
}

void SampleFile::AddSamples(uint32_t frame, format::SampleState state, uint64_t count,
                            uint64_t time_ns) {
  using format::TimedSample;
  if (count == 0) return;
  frames_[frame - 1].samples[state] += count;
  if (writer_.length() + (times_.size() + 1) * sizeof(TimedSample) > max_size_ / 2)
    return NoteAnomaly(format::Anomaly::kSizeCap);
  const auto timed = static_cast<uint32_t>(std::min<uint64_t>(count, TimedSample::kMaxCount));
  times_.push_back({time_ns, frame, timed << TimedSample::kStateBits | state});
}

void SampleFile::WriteTimesIfMany() {
  constexpr size_t kManyTimes = 16384;
  if (times_.size() >= kManyTimes) WriteTimes();
}

void SampleFile::WriteTimes() {
  if (times_.empty()) return;
  std::ranges::stable_sort(times_, {}, &format::TimedSample::ticks);
  writer_.AddChunk(format::ChunkKind::kSamples, BytesOfArray(times_.data(), times_.size()));
  times_.clear();
}

void SampleFile::NoteAnomaly(format::Anomaly anomaly, uint64_t count) {
  header_.anomalies[static_cast<size_t>(anomaly)] += count;
}

void SampleFile::Finish(uint64_t end_ns, const format::ResourceUse& resources, uint32_t flags) {
  constexpr size_t kFramesInChunk = 4096;
  WriteTimes();
  for (size_t first = 0; first < frames_.size(); first += kFramesInChunk) {
    writer_.AddChunk(
        format::ChunkKind::kSampleFrames,
        BytesOfArray(&frames_[first], std::min(kFramesInChunk, frames_.size() - first)));
  }
  header_.clocks[0] = {end_ns, end_ns};
  header_.resources = resources;
  header_.flags |= flags;
  fseeko(out_, offsetof(format::FileStart, process), SEEK_SET);
  std::fwrite(&header_, sizeof(header_), 1, out_);
  writer_.Finish();
}

}  // namespace callspan::attach
