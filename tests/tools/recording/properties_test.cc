// SPDX-License-Identifier: Apache-2.0
// Seeded random recordings, against a model that keeps every call.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "tests/fuzz/read_everything.h"
#include "tests/support/recording_builder.h"
#include "tests/support/temp_dir.h"
#include "tools/load/load.h"
#include "tools/load/merge_files.h"
#include "tools/load/spans.h"
#include "tools/totals/caller_tree.h"
#include "tools/totals/function_stats.h"

namespace callspan::test {
namespace {

// A path is a string of one-letter function names.
using Path = std::string;
using CallsSelfWait = std::array<uint64_t, 3>;
using PathCosts = std::map<Path, CallsSelfWait>;

struct Call {
  Path path;
  uint64_t start_ns;
  uint64_t end_ns;

  auto operator<=>(const Call&) const = default;
};

struct Model {
  std::string bytes;
  PathCosts costs;
  std::vector<Call> calls;  // In the order of their ends.
  uint64_t end_ns = 0;
};

Model RandomRun(uint32_t seed, int steps) {
  std::mt19937 random(seed);
  RecordingBuilder recording(format::Mode::kTrace);
  ThreadBuilder& thread = recording.AddThread();
  Model model;
  Path path;
  std::vector<uint64_t> starts;
  const auto close_until = [&](size_t depth) {
    for (; path.size() > depth; path.pop_back(), starts.pop_back())
      model.calls.push_back({path, starts.back(), model.end_ns});
  };
  for (int step = 0; step < steps; ++step) {
    const uint32_t action = random() % 20;
    // Around the longest delta of a short event, and far beyond.
    const uint64_t times[] = {0, random() % 100, format::kMaxDelta - 1 + random() % 4,
                              uint64_t{random()} << 8};
    const uint64_t ns = times[random() % 40 == 0 ? 3 : random() % 3];
    if (path.empty() || action < 7) {
      path += static_cast<char>('a' + random() % 4);
      starts.push_back(model.end_ns);
      thread.Enter(path.substr(path.size() - 1));
      ++model.costs[path][0];
    } else if (action < 12) {
      thread.Exit();
      close_until(path.size() - 1);
    } else if (action < 17) {
      const bool waits = action == 16 && ns != 0;
      waits ? thread.Wait(ns) : thread.Work(ns);
      model.costs[path][1] += ns;
      model.costs[path][2] += waits ? ns : 0;
      model.end_ns += ns;
    } else if (action == 17) {
      close_until(random() % path.size());
      thread.Unwind(path.size(), format::UnwindReason::kThrown);
    } else {
      action == 18 ? thread.Seal() : thread.Marker(std::string(random() % 6, 'm'));
    }
  }
  thread.Unwind(0, format::UnwindReason::kAbandoned);
  close_until(0);
  model.bytes = recording.Bytes();
  return model;
}

PathCosts CostsOf(const Profile& profile, const std::vector<Node>& nodes) {
  PathCosts costs;
  std::vector<Path> paths;
  for (const Node& node : nodes) {
    paths.push_back((node.parent == kNoNode ? "" : paths[node.parent]) +
                    profile.functions[node.function].name);
    costs[paths.back()] = {node.costs.calls, node.costs.self.wall_ns, node.costs.self.wait_ns()};
  }
  return costs;
}

void AddTo(CallsSelfWait& sum, const CallsSelfWait& costs) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += costs[i];
}

class Collector : public SpanVisitor {
 public:
  explicit Collector(const Profile& profile, uint64_t min_ns = 0) : profile_(profile) {
    EXPECT_TRUE(StreamSpans(profile, 0, *this, min_ns).ok());
  }

  void OnOpen(const Span& span) override { path_ += profile_.functions[span.function].name; }
  void OnClose(const Span& span) override {
    calls.push_back({path_, span.start_ns, span.end_ns});
    AddTo(costs[path_], {1, span.self_wall_ns, span.self_wait_ns});
    ids.insert(span.id.ToString());
    path_.pop_back();
  }

  std::vector<Call> calls;
  PathCosts costs;
  std::set<std::string> ids;

 private:
  const Profile& profile_;
  Path path_;
};

class PropertyTest : public testing::Test {
 protected:
  // Runs `check` on recordings of several seeds.
  void ForEachRun(absl::FunctionRef<void(const Model&)> check) {
    for (uint32_t seed = 1; seed <= 12; ++seed) {
      SCOPED_TRACE(seed);
      const Model model = RandomRun(seed, 400);
      path_ = dir_.Write("run.cspan", model.bytes);
      check(model);
    }
  }

  Profile Load(LoadOptions options = {}) const {
    options.inputs = {path_};
    return LoadProfile(options).value();
  }

  TempDir dir_;
  std::string path_;
};

TEST_F(PropertyTest, TreeAndTimelineGiveBackEveryCall) {
  ForEachRun([&](const Model& model) {
    const Profile profile = Load();
    EXPECT_EQ(CostsOf(profile, profile.nodes), model.costs);
    const Collector spans(profile);
    EXPECT_EQ(spans.calls, model.calls);
    EXPECT_EQ(spans.costs, model.costs);
    EXPECT_EQ(spans.ids.size(), model.calls.size());
    EXPECT_TRUE(profile.warnings.all().empty());
  });
}

TEST_F(PropertyTest, MergingChangesNothing) {
  ForEachRun([&](const Model& model) {
    for (const bool compress : {false, true, true}) {
      ASSERT_TRUE(MergeRecordings({{path_}, path_, compress}).ok());
      const Profile profile = Load();
      EXPECT_EQ(CostsOf(profile, profile.nodes), model.costs);
      EXPECT_EQ(Collector(profile).calls, model.calls);
    }
    EXPECT_LT(ReadFile(path_).size(), model.bytes.size());
  });
}

TEST_F(PropertyTest, TotalsCountRecursionOnce) {
  ForEachRun([&](const Model& model) {
    const Profile profile = Load();
    for (const KeyedCosts& row : FunctionCosts(profile)) {
      uint64_t in_or_under_ns = 0;
      for (const auto& [path, costs] : model.costs) {
        if (path.find(profile.functions[row.key].name) != Path::npos) in_or_under_ns += costs[1];
      }
      EXPECT_EQ(row.costs.total.wall_ns, in_or_under_ns);
    }
  });
}

TEST_F(PropertyTest, ShortCallsAreLeftOutOfTheStream) {
  ForEachRun([&](const Model& model) {
    std::vector<Call> expected = model.calls;
    std::erase_if(expected, [](const Call& call) { return call.end_ns - call.start_ns < 40'000; });
    const Profile profile = Load();
    const Collector spans(profile, 40'000);
    EXPECT_EQ(spans.calls, expected);
    EXPECT_TRUE(std::ranges::includes(Collector(profile).ids, spans.ids));
  });
}

TEST_F(PropertyTest, SelectorsMeanTheSameInTreeAndTimeline) {
  ForEachRun([&](const Model& model) {
    PathCosts expected;
    for (const auto& [path, costs] : model.costs) {
      Path shown;
      bool last_is_shown = false;
      for (const char name : path) {
        last_is_shown = false;
        if (name == 'd' || shown.size() == 3) break;
        last_is_shown = name != 'c' && (name == 'b' || !shown.empty());
        if (last_is_shown) shown += name;
      }
      if (!shown.empty())
        AddTo(expected[shown], {last_is_shown ? costs[0] : 0, costs[1], costs[2]});
    }
    const Profile profile =
        Load({.paths = {.exclude = "c", .exclude_subtree = "d", .roots = "b", .depth = 3}});
    EXPECT_EQ(CostsOf(profile, profile.nodes), expected);
    EXPECT_EQ(Collector(profile).costs, expected);
  });
}

TEST_F(PropertyTest, AdjoiningTimeRangesAddUpToTheWhole) {
  ForEachRun([&](const Model& model) {
    // One cut falls on an event, and one between events.
    const uint64_t first = std::max<uint64_t>(model.calls[model.calls.size() / 3].end_ns, 1);
    const uint64_t second = (first + model.end_ns) / 2 + 1;
    PathCosts sum;
    for (const TimeRange range :
         {TimeRange{0, first}, {first, second}, {second, TimeRange::kForever}}) {
      const Profile profile = Load({.range = range});
      for (const auto& [path, costs] : CostsOf(profile, profile.nodes)) AddTo(sum[path], costs);
    }
    for (const auto& [path, costs] : model.costs) {
      EXPECT_EQ(sum[path][0], costs[0]) << path;
      EXPECT_EQ(sum[path][1], costs[1]) << path;
      EXPECT_NEAR(sum[path][2], costs[2], 2) << path;
    }
  });
}

Path Folded(const Path& path, FoldRecursion how) {
  const auto names = [](const Path& part) { return std::set<char>(part.begin(), part.end()); };
  Path folded;
  for (const char name : path) {
    const size_t earlier = folded.rfind(name);
    const Path cut = folded.substr(0, earlier + 1);
    const bool folds = earlier != Path::npos &&
                       (how == FoldRecursion::kFull || cut == folded ||
                        (how == FoldRecursion::kConservative && names(cut) == names(folded)));
    folded = folds ? cut : folded + name;
  }
  return folded;
}

TEST_F(PropertyTest, FoldingRecursionFoldsEachStack) {
  ForEachRun([&](const Model& model) {
    for (const auto how :
         {FoldRecursion::kDirect, FoldRecursion::kConservative, FoldRecursion::kFull}) {
      PathCosts expected;
      for (const auto& [path, costs] : model.costs) AddTo(expected[Folded(path, how)], costs);
      const Profile profile = Load({.fold = how});
      EXPECT_EQ(CostsOf(profile, profile.nodes), expected);
    }
  });
}

TEST_F(PropertyTest, CallerTreeHasEveryReversedPath) {
  ForEachRun([&](const Model& model) {
    PathCosts expected;
    for (const auto& [path, costs] : model.costs) {
      for (auto end = path.rbegin(); end != path.rend();)
        AddTo(expected[Path(path.rbegin(), ++end)], costs);
    }
    const Profile profile = Load();
    EXPECT_EQ(CostsOf(profile, CallerTree(profile)), expected);
  });
}

TEST_F(PropertyTest, FileCutAtAnyByteIsRefusedOrGivesItsReadablePart) {
  const Model model = RandomRun(7, 30);
  uint64_t calls = 0;
  bool readable = false;
  for (size_t size = 0; size < model.bytes.size(); ++size) {
    path_ = dir_.Write("cut.cspan", model.bytes.substr(0, size));
    const absl::StatusOr<Profile> profile = LoadProfile({.inputs = {path_}});
    ASSERT_TRUE(profile.ok() || !readable) << size << profile.status();
    readable = profile.ok();
    if (!readable) continue;
    ASSERT_TRUE(profile->warnings.damaged()) << size;
    ASSERT_GE(profile->costs.calls, calls) << size;
    calls = profile->costs.calls;
    if (profile->threads.empty()) continue;
    for (const Call& call : Collector(*profile).calls) ASSERT_LE(call.end_ns, model.end_ns) << size;
  }
  EXPECT_EQ(calls, model.calls.size());
}

TEST_F(PropertyTest, CorruptFilesKeepThePromisesOfAProfile) {
  std::mt19937 random(1);
  const std::string whole = RandomRun(3, 40).bytes;
  int damaged = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = whole;
    for (int edit = 0; edit < 12; ++edit)
      bytes[random() % bytes.size()] = static_cast<char>(random() % 2 == 0 ? random() : 0xff);
    const absl::StatusOr<Profile> profile = ReadEverything(bytes);
    damaged += static_cast<int>(profile.ok() && profile->warnings.damaged());
  }
  EXPECT_GT(damaged, 100);
}

}  // namespace
}  // namespace callspan::test
