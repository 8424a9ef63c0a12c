// SPDX-License-Identifier: Apache-2.0
// Seeded random recordings, with a model that keeps every call to compare the tools against.
#ifndef CALLSPAN_TESTS_SUPPORT_RANDOM_RUN_H_
#define CALLSPAN_TESTS_SUPPORT_RANDOM_RUN_H_

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tests/support/temp_dir.h"
#include "tools/load/load.h"
#include "tools/stream/spans.h"

namespace callspan::test {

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

Model RandomRun(uint32_t seed, int steps);

PathCosts CostsOf(const Profile& profile, const std::vector<Node>& nodes);

void AddTo(CallsSelfWait& sum, const CallsSelfWait& costs);

// Streams the first thread, in the terms of the model.
class Collector : public SpanVisitor {
 public:
  explicit Collector(Profile& profile, uint64_t min_ns = 0) : profile_(profile) {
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

  Profile Load(const ViewOptions& view = {}) const {
    return LoadProfile({.inputs = {path_}}, view).value();
  }

  TempDir dir_;
  std::string path_;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_SUPPORT_RANDOM_RUN_H_
