// SPDX-License-Identifier: Apache-2.0
#include "tests/fuzz/read_everything.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "tools/base/status_macros.h"
#include "tools/load/load.h"
#include "tools/recording/writer.h"
#include "tools/report/function_report.h"
#include "tools/report/graph_view.h"
#include "tools/report/info_view.h"
#include "tools/report/lock_report.h"
#include "tools/report/tree_view.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/spans.h"

namespace callspan::test {
namespace {

void Require(bool condition, const char* promise) {
  if (condition) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

class MemoryFile {
 public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { std::fclose(stream_); }

  std::FILE* stream() const { return stream_; }
  std::string FlushedPath() const {
    std::fflush(stream_);
    return "/proc/self/fd/" + std::to_string(fileno(stream_));
  }

 private:
  std::FILE* stream_ = fdopen(memfd_create("recording", MFD_CLOEXEC), "w");
};

class NestingCheck : public SpanVisitor {
 public:
  explicit NestingCheck(const Profile& profile) : function_count_(profile.functions.size()) {}
  ~NestingCheck() override { Require(depth_ == 0, "every span closes"); }

  void OnOpen(const Span& span) override {
    Require(span.depth == depth_++ && span.function < function_count_, "spans nest");
    Reach(span.start_ns);
  }

  void OnClose(const Span& span) override {
    Require(span.depth == --depth_, "spans nest");
    Require(span.self_wall_ns <= span.wall_ns() && span.wait_ns <= span.wall_ns(),
            "no part exceeds its span");
    Reach(span.end_ns);
  }

 private:
  void Reach(uint64_t time_ns) {
    Require(time_ns >= now_ns_, "time never falls");
    now_ns_ = time_ns;
  }

  const size_t function_count_;
  uint32_t depth_ = 0;
  uint64_t now_ns_ = 0;
};

void CheckTree(const Profile& profile) {
  for (NodeId id{}; id < profile.nodes.size(); ++id) {
    const Node& node = profile.nodes[id];
    Require(node.function < profile.functions.size() && node.group < profile.groups.size(),
            "ids are in range");
    Require(id < node.end && node.end <= profile.nodes.size(), "nodes are in preorder");
    Require(
        node.parent == kNoNode || (node.parent < id && node.end <= profile.nodes[node.parent].end),
        "a node lies within its parent");
  }
}

void ShowViews(Profile& profile) {
  const TextStyle style = {.width = 80};
  const GroupBy group_by = profile.split == Split::kNone ? GroupBy::kNamespace : GroupBy::kThread;
  const ReportOptions report = {.group_by = group_by};
  const ReportRows rows = ChooseReportRows(profile, report);
  ReportText(profile, report, rows, style);
  const TreeOptions tree = {.callers = profile.split != Split::kNone, .limit = 50};
  TreeText(profile, tree, ChooseTreeRows(profile, tree), style);
  GraphText(profile, {.limit = 50}, ChooseGraphRows(profile, {.limit = 50}), style);
  InfoText(profile, kNoLimit, style);
  LocksText(profile, RankLocks(profile), kNoLimit, false, style);
  const MemoryFile out;
  JsonWriter json(out.stream());
  WriteReport(profile, {}, ChooseReportRows(profile, {}), json.BeginObject());
  WriteInfo(profile, kNoLimit, json.Key("info").BeginObject());
  json.EndObject().EndObject();
}

absl::StatusOr<Profile> Exercise(const LoadOptions& load, const ViewOptions& view) {
  ASSIGN_OR_RETURN(Profile profile, LoadProfile(load, view));
  CheckTree(profile);
  ShowViews(profile);
  for (uint32_t thread = 0; thread < profile.threads.size(); ++thread) {
    NestingCheck check(profile);
    RETURN_IF_ERROR(StreamSpans(profile, thread, check));
  }
  return profile;
}

void CheckCopy(Profile& profile) {
  const MemoryFile copy;
  RecordingWriter writer(copy.stream(), 0, true);
  for (uint32_t process = 0; process < profile.processes.size(); ++process) {
    writer.CopyProcess(*OpenProcess(profile, process));
  }
  writer.Finish();
  const absl::StatusOr<Profile> again = LoadProfile({.inputs = {copy.FlushedPath()}});
  Require(again.ok() && again->costs.calls == profile.costs.calls, "a copy has the same calls");
}

}  // namespace

absl::StatusOr<Profile> ReadEverything(std::string_view bytes) {
  const MemoryFile file;
  if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), file.stream());
  const LoadOptions load = {.inputs = {file.FlushedPath()}};
  ASSIGN_OR_RETURN(Profile profile, Exercise(load, {}));
  CheckCopy(profile);

  ViewOptions view;
  view.paths = {.exclude = "*a", .depth = 5};
  if (profile.has.timeline) view.range = {profile.end_ns / 4, profile.end_ns / 2 + 1};
  view.split = Split::kByThread;
  view.fold = FoldRecursion::kConservative;
  view.correct = true;
  Require(Exercise(load, view).ok(), "what loads also loads with options");
  return profile;
}

}  // namespace callspan::test
