// SPDX-License-Identifier: Apache-2.0
#include "tests/harness/call_trees.h"

#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "tests/harness/program.h"
#include "tools/load/load.h"
#include "tools/stream/spans.h"

namespace callspan::test {
namespace {

void ThrowUnlessOk(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(std::string(status.message()));
}

void AddRow(Results& tree, const std::string& name, int64_t parent, int64_t calls) {
  Row& row = tree.rows.emplace_back();
  row.name = name;
  row.parent = parent;
  row.calls = calls;
}

// A function with probes has a source file or an address.
bool IsLibraryCall(const Profile& profile, FunctionId id) {
  const Function& function = profile.functions[id];
  return profile.mode != format::Mode::kSample && !function.is_span && function.file.empty() &&
         function.address == 0;
}

class TreeOfSpans : public SpanVisitor {
 public:
  TreeOfSpans(const Profile& profile, Results& tree) : profile_(profile), tree_(tree) {}

  void OnOpen(const Span& span) override {
    if (IsLibraryCall(profile_, span.function)) return;
    const auto [child, is_new] =
        children_.try_emplace({current_, span.function}, std::ssize(tree_.rows));
    if (is_new) AddRow(tree_, profile_.functions[span.function].name, current_, 0);
    current_ = child->second;
    if ((span.flags & kSpanResumed) == 0) ++tree_.rows[current_].calls;
  }

  void OnClose(const Span& span) override {
    if (!IsLibraryCall(profile_, span.function)) current_ = tree_.rows[current_].parent;
  }

 private:
  const Profile& profile_;
  Results& tree_;
  std::map<std::pair<int64_t, FunctionId>, int64_t> children_;
  int64_t current_ = kNull;
};

}  // namespace

CallTrees ReadCallTrees(const std::string& recording) {
  absl::StatusOr<Profile> profile = LoadProfile({.inputs = {recording}});
  ThrowUnlessOk(profile.status());
  CallTrees trees;
  trees.is_sampled = profile->mode == format::Mode::kSample;
  std::vector<int64_t> rows;  // By node.
  for (const Node& node : profile->nodes) {
    const std::string& name = profile->functions[node.function].name;
    const int64_t parent = node.parent == kNoNode ? kNull : rows[node.parent];
    const auto calls = static_cast<int64_t>(node.costs.calls);
    if (IsLibraryCall(*profile, node.function)) {
      trees.library_calls[name] += calls;
      rows.push_back(parent);
      continue;
    }
    rows.push_back(std::ssize(trees.totals.rows));
    AddRow(trees.totals, name, parent, calls);
    trees.totals.rows.back().calls_exact = !node.costs.share.estimated;
  }
  if (profile->has.timeline) {
    TreeOfSpans visitor(*profile, trees.timeline.emplace());
    for (uint32_t thread = 0; thread < profile->threads.size(); ++thread) {
      ThrowUnlessOk(StreamSpans(*profile, thread, visitor));
    }
  }
  if (profile->warnings.damaged()) throw std::runtime_error(recording + " is damaged");
  return trees;
}

int64_t CallsEndingIn(const Results& tree, const std::string& path) {
  const Strings names = Split(path, ';');
  int64_t calls = 0;
  for (const Row& leaf : tree.rows) {
    auto name = names.rbegin();
    for (const Row* row = &leaf; row != nullptr && name != names.rend() && row->name == *name;
         ++name) {
      row = row->parent == kNull ? nullptr : &tree.rows[row->parent];
    }
    if (name == names.rend()) calls += leaf.calls;
  }
  return calls;
}

}  // namespace callspan::test
