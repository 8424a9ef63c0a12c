// SPDX-License-Identifier: Apache-2.0
// Perfetto's protobuf trace, as track events on one sequence of packets.
#include <protozero/pbf_writer.hpp>
#include <string>

#include "tools/base/text.h"
#include "tools/export/timeline.h"

namespace callspan::exports {
namespace {

using protozero::pbf_writer;

// The numbers of fields and values in Perfetto's protos.
namespace trace {
constexpr uint32_t kPacket = 1;
}
namespace packet {
constexpr uint32_t kTimestamp = 8, kSequenceId = 10, kTrackEvent = 11, kInternedData = 12,
                   kSequenceFlags = 13, kTrackDescriptor = 60;
constexpr uint32_t kStateCleared = 1, kNeedsState = 2;
}  // namespace packet
namespace event {
constexpr uint32_t kAnnotations = 4, kType = 9, kNameId = 10, kTrack = 11, kName = 23,
                   kDoubleValue = 44, kFlowIds = 47;
constexpr uint32_t kBegin = 1, kEnd = 2, kInstant = 3, kCounter = 4;
}  // namespace event
namespace annotation {
constexpr uint32_t kUnsigned = 3, kString = 6, kName = 10;
}
namespace interned {
constexpr uint32_t kEventNames = 2, kId = 1, kName = 2;
}
namespace track {
constexpr uint32_t kId = 1, kName = 2, kProcess = 3, kThread = 4, kParent = 5, kCounter = 8;
constexpr uint32_t kPid = 1, kTid = 2, kThreadName = 5, kProcessName = 6, kUnitName = 6;
}  // namespace track

constexpr uint32_t kSequence = 1;
// The most that a slice's begin or end takes without details, so each length in it fits one byte.
constexpr size_t kMaxSliceBytes = 48;
// What a byte that is not UTF-8 takes once it is replaced.
constexpr size_t kReplacementBytes = 3;

char* PutVarint(char* out, uint32_t field, uint64_t value) {
  *out++ = static_cast<char>(field << 3);
  return out + protozero::add_varint_to_buffer(out, value);
}

// Returns where the contents go. EndShortMessage needs the same.
char* BeginShortMessage(char* out, uint32_t field) {
  *out = static_cast<char>(field << 3 | uint32_t(protozero::pbf_wire_type::length_delimited));
  return out + 2;
}

void EndShortMessage(char* contents, const char* end) {
  contents[-1] = static_cast<char>(end - contents);
}

class PerfettoWriter final : public TimelineWriter {
 public:
  PerfettoWriter(const Profile& profile, ByteSink& sink) : profile_(profile), sink_(sink) {
    AddPacket(
        [](pbf_writer& out) { out.add_uint32(packet::kSequenceFlags, packet::kStateCleared); });
    for (FunctionId id{}; id < profile.functions.size(); ++id) {
      AddPacket([&](pbf_writer& out) {
        out.add_uint32(packet::kSequenceFlags, packet::kNeedsState);
        pbf_writer data(out, packet::kInternedData);
        pbf_writer name(data, interned::kEventNames);
        name.add_uint64(interned::kId, id + 1);
        name.add_string(interned::kName, profile.functions[id].label);
      });
    }
  }

  void BeginProcess(const Track& process) override {
    pid_ = process.id;
    AddTrack([&](pbf_writer& out) {
      pbf_writer described(out, track::kProcess);
      described.add_uint32(track::kPid, pid_);
      described.add_string(track::kProcessName, process.name);
    });
    process_track_ = track_;
  }

  void AddCounter(const CounterSeries& series) override {
    AddTrack([&](pbf_writer& out) {
      out.add_uint64(track::kParent, process_track_);
      out.add_string(track::kName, series.name);
      pbf_writer(out, track::kCounter).add_string(track::kUnitName, series.unit);
    });
    const auto add = [&](uint64_t time_ns, double value) {
      AddEvent(time_ns, event::kCounter,
               [&](pbf_writer& out) { out.add_double(event::kDoubleValue, value); });
    };
    for (const CounterSeries::Step& step : series.steps) add(step.start_ns, step.value);
    add(series.steps.back().end_ns, 0);
  }

  void BeginThread(const Track& thread) override {
    AddTrack([&](pbf_writer& out) {
      pbf_writer described(out, track::kThread);
      described.add_uint32(track::kPid, pid_);
      described.add_uint32(track::kTid, thread.id);
      described.add_string(track::kThreadName, thread.name);
    });
  }

  void OnOpen(const Span& span) override {
    if (span.depth == 0) has_flow_ = span.task != 0;
    if (span.task == 0) return PutSlice(span.start_ns, span.function);
    AddToFlow(span, event::kBegin, profile_.functions[span.function].label);
  }

  void OnClose(const Span& span) override {
    // A session may become a task only after its beginning has been written.
    if (span.task != 0 && !has_flow_) AddToFlow(span, event::kInstant, "task begins");
    if (HasDetails(span)) {
      AddEvent(span.end_ns, event::kEnd, [&](pbf_writer& out) { AddDetails(span, out); });
    } else {
      PutSlice(span.end_ns, kNoFunction);
    }
  }

  void OnMarker(const Marker& marker) override {
    AddEvent(marker.time_ns, event::kInstant,
             [&](pbf_writer& out) { out.add_string(event::kName, ValidUtf8(marker.text)); });
  }

  size_t MaxBytes(const Span& span, bool /*starts_with_callee*/) const override {
    constexpr size_t kFixedBytes = 2 * 10 + 3;
    using protozero::length_of_varint;
    return kFixedBytes + length_of_varint(span.function + 1) +
           2 * size_t(length_of_varint(span.end_ns) + length_of_varint(track_)) +
           (span.task != 0 ? 2 * kMaxSliceBytes + profile_.functions[span.function].label.size()
                           : 0) +
           (HasDetails(span) ? kMaxDetailBytes + kReplacementBytes * DetailTextBytes(span) : 0);
  }

  size_t MaxBytes(const Marker& marker) const override {
    return kMaxSliceBytes + kReplacementBytes * marker.text.size();
  }

 private:
  using Fields = absl::FunctionRef<void(pbf_writer&)>;

  // Nearly all of a trace. A pbf_writer moves each nested message to fit its length, and so takes
  // several times as long. An end has kNoFunction.
  void PutSlice(uint64_t time_ns, FunctionId function) {
    const bool begins = function != kNoFunction;
    char* const in_packet = BeginShortMessage(sink_.Reserve(kMaxSliceBytes), trace::kPacket);
    char* out = PutVarint(in_packet, packet::kSequenceId, kSequence);
    out = PutVarint(out, packet::kTimestamp, time_ns);
    if (begins) out = PutVarint(out, packet::kSequenceFlags, packet::kNeedsState);
    char* const in_event = BeginShortMessage(out, packet::kTrackEvent);
    out = PutVarint(in_event, event::kType, begins ? event::kBegin : event::kEnd);
    out = PutVarint(out, event::kTrack, track_);
    if (begins) out = PutVarint(out, event::kNameId, function + 1);
    EndShortMessage(in_event, out);
    EndShortMessage(in_packet, out);
    sink_.Commit(out);
  }

  void AddPacket(Fields add_fields) {
    scratch_.clear();
    {
      pbf_writer file(scratch_);
      pbf_writer out(file, trace::kPacket);
      out.add_uint32(packet::kSequenceId, kSequence);
      add_fields(out);
    }
    sink_.Append(scratch_);
  }

  // Later events go to it.
  void AddTrack(Fields add_fields) {
    AddPacket([&](pbf_writer& in_packet) {
      pbf_writer out(in_packet, packet::kTrackDescriptor);
      out.add_uint64(track::kId, ++track_);
      add_fields(out);
    });
  }

  void AddEvent(uint64_t time_ns, uint32_t type, Fields add_fields) {
    AddPacket([&](pbf_writer& in_packet) {
      in_packet.add_uint64(packet::kTimestamp, time_ns);
      pbf_writer out(in_packet, packet::kTrackEvent);
      out.add_uint32(event::kType, type);
      out.add_uint64(event::kTrack, track_);
      add_fields(out);
    });
  }

  // Perfetto draws an arrow from each slice of a flow to the next in time.
  void AddToFlow(const Span& part, uint32_t type, const std::string& name) {
    constexpr int kProcessShift = 48;
    AddEvent(part.start_ns, type, [&](pbf_writer& out) {
      out.add_string(event::kName, name);
      out.add_fixed64(event::kFlowIds, part.task ^ uint64_t{part.id.process} << kProcessShift);
    });
  }

  void AddDetails(const Span& span, pbf_writer& in_event) const {
    ForEachDetail(
        profile_, span,
        [&](const char* name, uint64_t number) {
          pbf_writer out(in_event, event::kAnnotations);
          out.add_string(annotation::kName, name);
          out.add_uint64(annotation::kUnsigned, number);
        },
        [&](const char* name, absl::string_view text) {
          pbf_writer out(in_event, event::kAnnotations);
          out.add_string(annotation::kName, name);
          out.add_string(annotation::kString, text.data(), text.size());
        });
  }

  const Profile& profile_;
  ByteSink& sink_;
  std::string scratch_;
  bool has_flow_ = false;  // The open outermost call is in one.
  uint32_t pid_ = 0;
  uint64_t process_track_ = 0;
  uint64_t track_ = 0;
};

}  // namespace

absl::Status WritePerfetto(Profile& profile, const Options& options, OutputFile& out) {
  return WriteTimeline(profile, options, Make<PerfettoWriter>, out, kPerfettoMaxDepth);
}

}  // namespace callspan::exports
