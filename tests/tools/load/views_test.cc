// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <cstdio>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/support/random_run.h"
#include "tests/support/sampled_run.h"
#include "tools/stream/samples.h"
#include "tools/totals/line_rows.h"

namespace callspan::test {
namespace {

std::string TextOf(const Costs& costs) {
  std::string text = absl::StrCat(" ", costs.calls, " ", costs.timing);
  for (const Amount& amount : {costs.self, costs.total}) {
    absl::StrAppend(&text, " ", amount.wall_ns, "/", amount.cpu_ns, "/", amount.samples, "/",
                    amount.overhead_ns);
  }
  return text + "\n";
}

// All that a view shows, by names rather than ids.
std::string TextOf(Profile profile) {
  std::string text = TextOf(profile.costs);
  for (const Node& node : profile.nodes) {
    absl::StrAppend(&text, node.group, " ", node.depth, " ", profile.functions[node.function].name,
                    TextOf(node.costs));
  }
  for (const Thread& thread : profile.threads) {
    absl::StrAppend(&text, thread.tid, " ", thread.group, " ", thread.end_ns, TextOf(thread.costs));
  }
  for (uint32_t group = 0; group < profile.groups.size(); ++group) {
    absl::StrAppend(&text, profile.groups[group].name, TextOf(profile.groups[group].costs));
    for (const LineCost& row : ChooseLineRows(profile, group, {}))
      absl::StrAppend(&text, row.line, TextOf(row.costs));
  }
  const auto add_sample = [&](const Sample& sample) {
    absl::StrAppend(&text, sample.thread, " ", sample.node, " ", sample.count, "\n");
  };
  for (uint32_t process = 0; process < profile.processes.size(); ++process) {
    EXPECT_TRUE(StreamSamples(profile, process, add_sample).ok());
  }
  for (const Warning& warning : profile.warnings.all()) text += WarningText(warning);
  return text;
}

// Each view must differ from the one before it, so that none passes by having no effect.
void ExpectViewsEqualLoads(const LoadOptions& load, const std::vector<ViewOptions>& views) {
  const LoadedRecording loaded = LoadedRecording::Load(load).value();
  std::string previous;
  for (size_t i = 0; i < views.size(); ++i) {
    const std::string text = TextOf(loaded.View(views[i]).value());
    EXPECT_EQ(text, TextOf(LoadProfile(load, views[i]).value())) << "view " << i;
    EXPECT_NE(text, previous) << "view " << i;
    previous = text;
  }
}

class ViewsOfOneLoadTest : public testing::Test {
 protected:
  // Two ranks of two threads each, with four call paths in all.
  ViewsOfOneLoadTest() {
    for (const uint32_t rank : {0, 1}) {
      RecordingBuilder recording(format::Mode::kTrace, 100 + 10 * rank);
      recording.process().rank = static_cast<int32_t>(rank);
      recording.process().probe_cost.timed_inside_ps = 3000;
      const uint32_t line = recording.AddFunction("a", "a.c", 2, format::FunctionKind::kLine);
      recording.AddThread("main").Enter("a").Work(10 + rank).Enter("a").Call("b", 50).Exit().Exit();
      recording.AddThread("worker")
          .Enter("a")
          .Enter(line, format::kNodeLine)
          .Work(20)
          .Exit()
          .Enter("c")
          .Wait(70)
          .Exit()
          .Exit();
      load_.inputs.push_back(dir_.Write(absl::StrCat(rank, ".cspan"), recording.Bytes()));
    }
  }

  TempDir dir_;
  LoadOptions load_;
};

TEST_F(ViewsOfOneLoadTest, EqualSeparateLoads) {
  ExpectViewsEqualLoads(load_, {{},
                                {.threads = {"work*"}},
                                {.paths = {.exclude = "b,typo"}},
                                {.paths = {.roots = "c"}},
                                {.range = {15, 40}},
                                {.split = Split::kByThread},
                                {.split = Split::kByRank},
                                {.fold = FoldRecursion::kFull},
                                {.correct = true},
                                {.threads = {"main"},
                                 .paths = {.depth = 2},
                                 .range = {5, 45},
                                 .split = Split::kByProcess,
                                 .correct = true},
                                {}});
}

TEST_F(ViewsOfOneLoadTest, NeedNoFileUnlessTheRangeIsNarrowed) {
  const LoadedRecording loaded = LoadedRecording::Load(load_).value();
  for (const std::string& path : load_.inputs) std::remove(path.c_str());
  EXPECT_EQ(loaded.View({.threads = {"worker"}}).value().costs.total.wall_ns, 180);
  EXPECT_FALSE(loaded.View({.range = {15, 40}}).ok());
  EXPECT_FALSE(loaded.View({.threads = {"nobody"}}).ok());
}

TEST_F(ViewsOfOneLoadTest, ASplitThatGrowsTooLargeIsGivenUp) {
  const auto text_within = [&](uint64_t size) {
    return TextOf(LoadProfile(load_, {.split = Split::kByThread, .max_split_size = size}).value());
  };
  EXPECT_EQ(text_within(16), text_within(0));
  for (const uint64_t size : {1, 8, 15})
    EXPECT_EQ(text_within(size), TextOf(LoadProfile(load_).value())) << size;
}

TEST_F(PropertyTest, ViewsOfOneLoadEqualSeparateLoads) {
  ForEachRun([&](const Model& model) {
    ExpectViewsEqualLoads({.inputs = {path_}}, {{.paths = {.exclude = "c", .roots = "b"}},
                                                {.range = {model.end_ns / 3, model.end_ns / 2},
                                                 .fold = FoldRecursion::kConservative},
                                                {}});
  });
}

TEST_F(SamplesTest, ViewsOfOneLoadEqualSeparateLoads) {
  Begin(format::Mode::kSample);
  const uint32_t main = AddCode(1, {{"main", 1}});
  AddSamples(AddCode(main, {{"parse", 2}, {"peek", 4}}), 5);
  AddSamples(main, 6);
  AddSamples(AddCode(AddThreadFrame("worker"), {{"serve", 3}}), 4);
  thread_->record().end_ticks += 15 * kInterval;
  Write();
  ExpectViewsEqualLoads({.inputs = {dir().Path(kRecording)}},
                        {{.range = {3500, 7500}},
                         {.threads = {"worker"}},
                         {.threads = {"app"}, .paths = {.exclude = "peek"}},
                         {.range = {3500, 13'500}, .split = Split::kByThread},
                         {}});
}

}  // namespace
}  // namespace callspan::test
