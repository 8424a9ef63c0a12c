// SPDX-License-Identifier: Apache-2.0
// A Recording in this process, with made-up functions, for the runtime's unit tests.
#ifndef CALLSPAN_TESTS_RUNTIME_SUPPORT_RECORDING_FIXTURE_H_
#define CALLSPAN_TESTS_RUNTIME_SUPPORT_RECORDING_FIXTURE_H_

#include <gtest/gtest.h>
#include <unistd.h>

#include <memory>
#include <string>
#include <vector>

#include "runtime/core/recording.h"
#include "runtime/core/step.h"
#include "runtime/file/output_path.h"
#include "runtime/functions/selection.h"
#include "runtime/process/event_clock.h"
#include "runtime/process/this_thread.h"
#include "tests/support/temp_dir.h"

namespace callspan::runtime {

class RecordingTest : public testing::Test {
 protected:
  static constexpr uint32_t kFunctions = 300;
  static constexpr uintptr_t kTop = 1 << 20;  // A frame. Deeper ones are lower.

  void SetUp() override {
    path_ = dir_.path() + "/test.cspan";
    state.options = {};
    state.options.mode = format::Mode::kTime;
    state.options.values[static_cast<int>(format::Variable::kOut)] = path_.c_str();
  }

  void TearDown() override {
    live.recording = nullptr;
    live.epoch = 0;
    local = {};
  }

  // Once the options are set.
  void Start() {
    const Exclusive exclusive;
    live.owns_state = state.timed = true;
    state.pid = getpid();
    state.callbacks = {[] {}, [] {}, [] {}, [] {}};
    WatchThreadEnds(nullptr);
    BeginTickRate();
    FinishTickRate();
    ResolveOutputPattern();
    BeginFile();
    static constexpr FunctionSource kSource = {
        format::FrontEnd::kFunctions,
        [](const FunctionGroup&, uint32_t) { return FunctionDescription{.symbol = "f"}; }, nullptr};
    group_ = AddFunctionGroup(recording().records, nullptr, kFunctions, &kSource, nullptr);
  }

  // As in a forked child.
  void BeginFile() CALLSPAN_LOCKED {
    live.recording = state.arena.Make<Recording>();
    format::Process process{};
    process.pid = state.pid;
    ASSERT_TRUE(recording().file.Create(process));
    recording().next_poll_ticks = UINT64_MAX;
    live.gap_ticks = state.gap_ticks = state.short_gap_ticks = NsToTicks(kNsPerSecond);
    live.epoch = ++state.last_epoch;
    local.last_ticks = 0;
  }

  Function FunctionAt(uint32_t index) const { return {group_, index}; }

  Token Call(uint32_t index, uintptr_t depth) const {
    return Enter(FunctionAt(index).entry().gate, kTop - 64 * depth);
  }

  // The calls on each path, as in "0;1=2".
  std::vector<std::string> Paths() const {
    const Exclusive exclusive;
    std::vector<std::string> paths;
    ForEachNode(CurrentThread()->tree, [&](const Node& node) {
      std::string path = "=" + std::to_string(node.calls);
      for (const Node* up = &node; up->parent != 0; up = ParentOf(up)) {
        path = (ParentOf(up)->parent != 0 ? ";" : "") +
               std::to_string(IdOf(up->gate) - group_->first_id) + path;
      }
      if (node.parent != 0) paths.push_back(path);
    });
    return paths;
  }

  static uint64_t Anomalies(format::Anomaly anomaly) {
    return recording().file.process().anomalies[static_cast<int>(anomaly)];
  }

 private:
  test::TempDir dir_;
  std::string path_;
  FunctionGroup* group_ = nullptr;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_TESTS_RUNTIME_SUPPORT_RECORDING_FIXTURE_H_
