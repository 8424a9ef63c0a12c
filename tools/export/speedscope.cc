// SPDX-License-Identifier: Apache-2.0
// Speedscope's own JSON. Totals are written as events too, so a deep tree takes no more room than
// a wide one.
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/export/json_text.h"
#include "tools/export/timeline.h"
#include "tools/export/totals.h"

namespace callspan::exports {
namespace {

class SpeedscopeFile {
 public:
  static constexpr absl::string_view kOpen = R"({"type":"O","frame":)";
  static constexpr absl::string_view kClose = R"({"type":"C","frame":)";
  // Without its two numbers.
  static constexpr size_t kEventBytes = kOpen.size() + sizeof(R"(,"at":})") + 1;

  SpeedscopeFile(const Profile& profile, ByteSink& sink) : sink_(sink) {
    sink_.Append(absl::StrCat(
        R"({"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"callspan",)",
        R"("name":)", JsonString(profile.processes[0].name), R"(,"shared":{"frames":[)"));
    for (const Function& function : profile.functions) {
      sink_.Append(absl::StrCat(&function == profile.functions.data() ? "\n" : ",\n", R"({"name":)",
                                JsonString(function.label)));
      if (!function.file.empty()) sink_.Append(R"(,"file":)" + JsonString(function.file));
      if (function.line != 0) sink_.Append(absl::StrCat(R"(,"line":)", function.line));
      sink_.Append("}");
    }
    sink_.Append(R"(]},"profiles":[)");
  }

  void BeginProfile(const std::string& name, const char* unit) {
    sink_.Append(absl::StrCat(std::exchange(any_profile_, true) ? ",\n" : "\n",
                              R"({"type":"evented","name":)", JsonString(name), R"(,"unit":")",
                              unit, R"(","events":[)"));
    any_event_ = false;
    start_ = end_ = 0;
  }

  void PutEvent(absl::string_view kind, FunctionId function, uint64_t at) {
    char* out = sink_.Reserve(kEventBytes + 2 * kMaxDigits);
    if (std::exchange(any_event_, true)) {
      out = Put(out, ",\n");
    } else {
      start_ = at;
    }
    end_ = at;
    out = PutNumber(Put(out, kind), function);
    sink_.Commit(Put(PutNumber(Put(out, R"(,"at":)"), at), "}"));
  }

  void EndProfile() {
    sink_.Append(absl::StrCat(R"(],"startValue":)", start_, R"(,"endValue":)", end_, "}"));
  }

  void Finish() { sink_.Append("]}\n"); }

 private:
  ByteSink& sink_;
  bool any_profile_ = false;
  bool any_event_ = false;
  uint64_t start_ = 0;
  uint64_t end_ = 0;
};

class SpeedscopeWriter final : public TimelineWriter {
 public:
  SpeedscopeWriter(const Profile& profile, ByteSink& sink)
      : file_(profile, sink),
        event_bytes_(SpeedscopeFile::kEventBytes +
                     absl::StrCat(profile.functions.size(), 2 * profile.end_ns).size()) {}

  void BeginProcess(const Track& process) override { process_name_ = process.name; }
  void BeginThread(const Track& thread) override {
    file_.BeginProfile(absl::StrCat(process_name_, ": ", thread.name, " ", thread.id),
                       "nanoseconds");
  }
  void OnOpen(const Span& span) override {
    file_.PutEvent(SpeedscopeFile::kOpen, span.function, span.start_ns);
  }
  void OnClose(const Span& span) override {
    file_.PutEvent(SpeedscopeFile::kClose, span.function, span.end_ns);
  }
  void EndThread() override { file_.EndProfile(); }
  void Finish() override { file_.Finish(); }

  size_t MaxBytes(const Span& /*span*/, bool /*starts_with_callee*/) const override {
    return 2 * event_bytes_;
  }
  size_t MaxBytes(const Marker& /*marker*/) const override { return 0; }

 private:
  SpeedscopeFile file_;
  const size_t event_bytes_;
  std::string process_name_;
};

// The subtree of an outermost node, laid out from `at`: callees first, then its own share.
void PutSubtree(const Profile& profile, Metric metric, NodeId top, uint64_t& at,
                SpeedscopeFile& file) {
  for (NodeId id = top; id < profile.nodes[top].end; ++id) {
    file.PutEvent(SpeedscopeFile::kOpen, profile.nodes[id].function, at);
    for (NodeId done = id; done != kNoNode && profile.nodes[done].end == id + 1;
         done = profile.nodes[done].parent) {
      at += SelfOf(profile.nodes[done].costs, metric);
      file.PutEvent(SpeedscopeFile::kClose, profile.nodes[done].function, at);
    }
  }
}

void WriteTotals(const Profile& profile, Metric metric, const Options& options, ByteSink& sink) {
  const std::vector<Node>& nodes = profile.nodes;
  SpeedscopeFile file(profile, sink);
  for (NodeId top{}; top < nodes.size();) {
    const uint32_t group = nodes[top].group;
    const std::string& name =
        profile.split == Split::kNone ? profile.processes[0].name : profile.groups[group].name;
    file.BeginProfile(absl::StrCat(name, ": ", MetricTitle(metric)), UnitOf(metric, "none"));
    for (uint64_t at = 0; top < nodes.size() && nodes[top].group == group; top = nodes[top].end) {
      PutSubtree(profile, metric, top, at, file);
      NoteProgress(options, top, nodes.size());
    }
    file.EndProfile();
  }
  file.Finish();
}

}  // namespace

absl::Status WriteSpeedscope(Profile& profile, const Options& options, OutputFile& out) {
  if (HasTimeline(profile) && !options.metric && !options.needs_totals) {
    return WriteTimeline(profile, options, Make<SpeedscopeWriter>, out);
  }
  if (options.min_ns != 0) return Error("--min-time applies to a timeline, and these are totals");
  ASSIGN_OR_RETURN(const Metric metric, MetricOf(profile, options));
  ByteSink sink(out.stream());
  WriteTotals(profile, metric, options, sink);
  return absl::OkStatus();
}

}  // namespace callspan::exports
