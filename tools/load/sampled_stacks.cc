// SPDX-License-Identifier: Apache-2.0
#include "tools/load/sampled_stacks.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "runtime/format/node.h"
#include "runtime/format/variables.h"

namespace callspan {
namespace {

using format::SampleFrameKind;
using format::Variable;

const char* NameOf(SampleFrameKind kind) {
  if (kind == SampleFrameKind::kTruncated) return "[truncated]";
  return kind == SampleFrameKind::kUnsampled ? "[unsampled]" : "[unknown]";
}

// A stack of an allocation ends above it. Otherwise nearly all the self allocations of a C++
// program would be in its row.
bool IsOperatorNew(const Function& function) {
  return function.symbol.starts_with("_Znw") || function.symbol.starts_with("_Zna");
}

}  // namespace

void SampledStacks::BeginProcess(const Records& records) {
  std::vector<std::string> settings;
  for (const Variable variable : {Variable::kInclude, Variable::kExclude, Variable::kExcludeSubtree,
                                  Variable::kRoots, Variable::kDepth}) {
    settings.push_back(SettingOf(records.settings, variable));
  }
  const auto [filter, added] = filters_.try_emplace(settings);
  if (added) {
    PathOptions options = {settings[0], settings[1], settings[2], settings[3]};
    if (uint32_t depth = 0; absl::SimpleAtoi(settings[4], &depth) && depth != 0) {
      options.depth = depth;
    }
    if (absl::StatusOr<PathFilter> created = PathFilter::Create(options); created.ok()) {
      filter->second = *std::move(created);
    } else {
      profile_.warnings.Add(WarningCode::kSelectorsNotApplied,
                            absl::StrCat("all functions are shown, since the recording's selectors "
                                         "cannot be applied: ",
                                         created.status().message()));
    }
  }
  filter_ = &filter->second;
  NameFrames({settings[0], settings[2], settings[3]});
  steps_.clear();
}

void SampledStacks::BeginSamples(size_t frame_count, SampledPaths& paths) {
  paths_ = &paths;
  paths.steps.assign(1, {});
  paths.step_of_frame.assign(frame_count, 0);
  places_.assign(frame_count, {});
}

// Bad selectors are reported where they are applied.
void SampledStacks::NameFrames(std::vector<std::string> selectors) {
  selectors.insert(selectors.end(), options_.named_frames.begin(), options_.named_frames.end());
  named_frames_.clear();
  for (const std::string& text : selectors) {
    const auto [selector, added] = selectors_.try_emplace(text);
    if (added) selector->second = FunctionSelector::Create("", text).value_or(FunctionSelector());
    named_frames_.push_back(&selector->second);
  }
}

bool SampledStacks::ShowsInlined(const Function& function) {
  return options_.inlined_frames ||
         std::ranges::any_of(named_frames_, [&](FunctionSelector* selector) {
           return selector->Matches(function);
         });
}

StatementId SampledStacks::StatementOf(FunctionId function, const SourcePlace& place) {
  if (place.line == 0 || place.file.empty()) return kNoStatement;
  const auto [id, added] =
      statements_.try_emplace({function, place.file, place.line}, profile_.statements.next_id());
  if (added) profile_.statements.push_back({function, place.file, place.line});
  return id->second;
}

template <typename Frame>
const std::vector<SampledStacks::Step>& SampledStacks::StepsOf(const Frame& frame,
                                                               CodeNames& names) {
  const auto [entry, added] = steps_.try_emplace({frame.kind, frame.owner, frame.address});
  std::vector<Step>& steps = entry->second;
  if (!added) return steps;
  if (frame.kind != SampleFrameKind::kCode) {
    steps.push_back({functions_.Intern({.symbol = NameOf(frame.kind)}), kNoStatement});
  } else {
    for (const SourceFrame& source : names.Lookup(frame.owner, frame.address)) {
      Function described = names.Describe(frame.owner, source);
      if (!steps.empty() && !ShowsInlined(described)) continue;
      const FunctionId function = functions_.Intern(std::move(described));
      // In other modes, statements are those of probes.
      const bool has_lines = profile_.mode == format::Mode::kSample;
      steps.push_back({function, has_lines ? StatementOf(function, source.place) : kNoStatement});
      if (const std::string& file = source.place.file;
          has_lines && !file.empty() && !profile_.source_stamps.contains(file)) {
        profile_.source_stamps[file] = names.Stamp(frame.owner, file);
      }
    }
  }
  filter_->Classify(functions_.functions());
  return steps;
}

bool SampledStacks::Take(const Step& step, Place& place, ThreadTree& tree) const {
  const auto add_node = [&](ThreadNode node) {
    node.parent = std::exchange(place.node, static_cast<uint32_t>(tree.nodes.size()));
    node.timing = tree.sampled ? kSampled : 0;
    tree.nodes.push_back(node);
  };
  const uint32_t depth = place.state.depth;
  place.state = filter_->Enter(place.state, step.function);
  if (place.state.depth == depth) return false;
  add_node({.function = step.function});
  if (step.statement != kNoStatement)
    add_node({.statement = step.statement, .flags = format::kNodeLine});
  return true;
}

ThreadTree SampledStacks::Read(const SampledFrames& frames, CodeNames& names, uint32_t tree) {
  ThreadTree result;
  result.sampled = true;
  result.nodes.emplace_back();
  for (const uint32_t id : frames.IdsOf(tree)) {
    const format::SampleFrame& frame = frames[id];
    Place place = places_[frame.parent];
    uint32_t path = paths_->step_of_frame[frame.parent];
    for (const Step& step : StepsOf(frame, names)) {
      if (!Take(step, place, result)) continue;
      paths_->steps.push_back({path, step.function, tree});
      path = static_cast<uint32_t>(paths_->steps.size() - 1);
    }
    places_[id] = place;
    paths_->step_of_frame[id] = path;
    result.nodes[place.node].self += frames.AmountOf(frame);
    result.frame_nodes.emplace_back(id, place.node);
  }
  return result;
}

void SampledStacks::AddAllocations(std::span<const format::AllocationFrame> frames,
                                   CodeNames& names, ThreadTree& tree) {
  std::vector<Place> places(frames.size());
  for (const format::AllocationFrame& frame : frames.subspan(1)) {
    Place& place = places[frame.id] = places[frame.parent];
    if (frame.kind == SampleFrameKind::kNode) {
      place.node = tree.numbers.Find(frame.address).value_or(0);
    } else {
      for (const Step& step : StepsOf(frame, names)) {
        if (IsOperatorNew(functions_.functions()[step.function])) break;
        Take(step, place, tree);
      }
    }
    tree.nodes[place.node].self +=
        {.allocations = frame.allocations, .allocated_bytes = frame.bytes};
  }
}

void SampledStacks::WarnOfUnmatched() {
  // In other modes the runtime has done so, and knows the functions that never ran.
  if (profile_.mode != format::Mode::kSample) return;
  for (auto& [settings, filter] : filters_) filter.WarnOfUnmatched(profile_.warnings);
}

void NarrowSampledTree(const SampledFrames& frames, ThreadTree& tree) {
  for (ThreadNode& node : tree.nodes) node.self = {};
  for (const auto& [frame, node] : tree.frame_nodes) {
    if (frame < frames.size()) tree.nodes[node].self += frames.AmountOf(frames[frame]);
  }
}

}  // namespace callspan
