// SPDX-License-Identifier: Apache-2.0
// The JSON of Chrome's Trace Event Format. Its times are microseconds.
#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tools/export/json_text.h"
#include "tools/export/timeline.h"

namespace callspan::exports {
namespace {

constexpr absl::string_view kDuration = R"(,"dur":)";
constexpr size_t kMaxTimeBytes = kMaxDigits + 4;
// From the phase's letter on, with both times.
constexpr size_t kMaxTailBytes = 16 + kDuration.size() + 2 * kMaxTimeBytes;

// From ".000" to ".999".
constexpr auto kFractions = [] {
  std::array<std::array<char, 4>, 1000> texts = {};
  for (size_t ns = 0; ns < texts.size(); ++ns) {
    const auto digit = [&](size_t scale) { return static_cast<char>('0' + ns / scale % 10); };
    texts[ns] = {'.', digit(100), digit(10), digit(1)};
  }
  return texts;
}();

// Writes microseconds. Where speed matters calls are short, so the whole part seldom changes.
class TimeText {
 public:
  char* Write(char* out, uint64_t ns) {
    if (ns - whole_ns_ >= kFractions.size()) {
      whole_ns_ = ns - ns % 1000;
      size_ = PutNumber(digits_, ns / 1000) - digits_;
    }
    Put(out, {digits_, sizeof(digits_)});
    return Put(out + size_, {kFractions[ns - whole_ns_].data(), kFractions[0].size()});
  }

 private:
  uint64_t whole_ns_ = 0;
  char digits_[kMaxDigits] = {'0'};
  size_t size_ = 1;
};

std::string EventHead(absl::string_view name) { return ",\n{\"name\":" + JsonString(name); }

// A call is one complete event, written when it ends. But viewers cannot tell how such events nest
// if they start together, so then the outer one is written as a begin and an end.
class ChromeWriter final : public TimelineWriter {
 public:
  ChromeWriter(const Profile& profile, ByteSink& sink)
      : profile_(profile), sink_(sink), time_bytes_(absl::StrCat(profile.end_ns).size() + 4) {
    for (const Function& function : profile.functions) heads_.push_back(EventHead(function.label));
    // Every other event can then start with a comma.
    sink_.Append(R"({"displayTimeUnit":"ns","traceEvents":[)"
                 "\n"
                 R"({"name":"version","cat":"__metadata","ph":"M","pid":0,"tid":0,"ts":0,)"
                 R"("args":{"generator":"callspan"}})");
  }

  void BeginProcess(const Track& process) override {
    pid_ = process.id;
    SetThread(pid_);
    PutName("process_name", process.name);
  }

  void BeginThread(const Track& thread) override {
    SetThread(thread.id);
    PutName("thread_name", thread.name);
  }

  void AddCounter(const CounterSeries& series) override {
    const std::string head = EventHead(series.name);
    const auto put = [&](uint64_t time_ns, double value) {
      sink_.Commit(PutEvent(head, 'C', time_ns));
      sink_.Append(absl::StrFormat(R"(,"args":{"%s":%.10g}})", series.unit, value));
    };
    for (const CounterSeries::Step& step : series.steps) put(step.start_ns, step.value);
    put(series.steps.back().end_ns, 0);
  }

  void OnOpen(const Span& span) override {
    if (!open_.empty() && open_.back().start_ns == span.start_ns) Begin(open_.back());
    OpenCall& call = open_.emplace_back();
    call.start_ns = span.start_ns;
    call.function = span.function;
    // Sampled frames also end just where the next begins, which rounding would make an overlap.
    if (!profile_.has.timeline) Begin(call);
  }

  void OnClose(const Span& span) override {
    const std::string& head = heads_[span.function];
    char* out =
        open_.back().begun
            ? PutEvent(head, 'E', span.end_ns)
            : duration_.Write(Put(PutEvent(head, 'X', span.start_ns), kDuration), span.wall_ns());
    open_.pop_back();
    if (HasDetails(span)) {
      sink_.Commit(out);
      sink_.Append(Details(span));
      out = sink_.Reserve(1);
    }
    sink_.Commit(Put(out, "}"));
  }

  void OnMarker(const Marker& marker) override {
    sink_.Commit(Put(PutEvent(EventHead(marker.text), 'i', marker.time_ns), R"(,"s":"t"})"));
  }

  void Finish() override { sink_.Append("\n]}\n"); }

  size_t MaxBytes(const Span& span, bool starts_with_callee) const override {
    const size_t event = heads_[span.function].size() + EventBytes();
    const bool in_two = starts_with_callee || !profile_.has.timeline;
    return (in_two ? 2 * event : event + kDuration.size() + time_bytes_) +
           (HasDetails(span) ? kMaxDetailBytes + kMaxJsonBytesPerByte * DetailTextBytes(span) : 0);
  }

  size_t MaxBytes(const Marker& marker) const override {
    return EventHead(marker.text).size() + EventBytes() + sizeof(R"(,"s":"t")");
  }

 private:
  struct OpenCall {
    uint64_t start_ns;
    FunctionId function;
    bool begun;
  };

  void SetThread(uint32_t tid) {
    place_ = absl::StrCat(R"(,"pid":)", pid_, R"(,"tid":)", tid, R"(,"ph":")");
  }

  // Without the head.
  size_t EventBytes() const { return place_.size() + sizeof(R"(X","ts":)") + time_bytes_; }

  // Leaves the object open, with room for a duration.
  char* PutEvent(absl::string_view head, char phase, uint64_t time_ns) {
    char* out = sink_.Reserve(head.size() + place_.size() + kMaxTailBytes);
    out = Put(Put(out, head), place_);
    *out++ = phase;
    return time_.Write(Put(out, R"(","ts":)"), time_ns);
  }

  void PutName(const char* kind, const std::string& name) {
    sink_.Commit(PutEvent(EventHead(kind), 'M', 0));
    sink_.Append(absl::StrCat(R"(,"args":{"name":)", JsonString(name), "}}"));
  }

  void Begin(OpenCall& call) {
    if (std::exchange(call.begun, true)) return;
    sink_.Commit(Put(PutEvent(heads_[call.function], 'B', call.start_ns), "}"));
  }

  std::string Details(const Span& span) const {
    std::string fields;
    const auto add = [&](const char* name, const absl::AlphaNum& value) {
      absl::StrAppend(&fields, fields.empty() ? "" : ",", JsonString(name), ":", value);
    };
    ForEachDetail(profile_, span, add,
                  [&](const char* name, absl::string_view text) { add(name, JsonString(text)); });
    return absl::StrCat(R"(,"args":{)", fields, "}");
  }

  const Profile& profile_;
  ByteSink& sink_;
  const size_t time_bytes_;  // The most that a time takes.
  std::vector<std::string> heads_;
  uint32_t pid_ = 0;
  std::string place_;
  std::vector<OpenCall> open_;
  TimeText time_;
  TimeText duration_;
};

}  // namespace

absl::Status WriteChrome(Profile& profile, const Options& options, OutputFile& out) {
  return WriteTimeline(profile, options, Make<ChromeWriter>, out, kPerfettoMaxDepth);
}

}  // namespace callspan::exports
