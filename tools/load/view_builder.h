// SPDX-License-Identifier: Apache-2.0
// The second half of loading: applies a view's threads, range, selectors, split and folding to the
// threads' trees, and sums them into the profile's nodes and costs.
#ifndef CALLSPAN_TOOLS_LOAD_VIEW_BUILDER_H_
#define CALLSPAN_TOOLS_LOAD_VIEW_BUILDER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "tools/load/load_options.h"
#include "tools/load/thread_tree.h"
#include "tools/profile/path_table.h"
#include "tools/profile/profile.h"
#include "tools/profile/tree_builder.h"
#include "tools/stream/sampled_frames.h"

namespace callspan {

class ViewBuilder {
 public:
  // `profile` is a ProfileReader's, and `functions` are what its ids stand for. Both may still be
  // growing. All three must outlive the builder.
  ViewBuilder(const ViewOptions& options, const std::vector<Function>& functions, Profile& profile)
      : options_(options), functions_(functions), profile_(profile) {}

  // Fails if the recording cannot give the view.
  absl::Status Begin();

  // For each of Profile::threads in turn. `whole_tree` is called only if the view needs it.
  absl::Status AddThread(uint32_t index, absl::FunctionRef<ThreadTree()> whole_tree);

  // Once everything is read. Removes the threads that the view leaves out.
  absl::Status Finish();

 private:
  absl::StatusOr<ThreadTree> TreeInRange(const Thread& thread,
                                         absl::FunctionRef<ThreadTree()> whole_tree);
  uint32_t GroupOf(const Thread& thread);
  std::vector<Statement> ClaimStatements(const ThreadTree& tree);
  void LimitSplit();
  void GiveUpSplit();
  absl::Status CheckThreadsAndRange() const;
  void AddWarnings();

  const ViewOptions& options_;
  const std::vector<Function>& functions_;
  Profile& profile_;
  TreeBuilder tree_;
  std::vector<uint32_t> shown_threads_;
  std::map<int64_t, uint32_t> group_ids_;
  // With Split::kByThread, the costs of the statements of the thread that is being added.
  IdVector<StatementId, Statement> unclaimed_;

  // For ViewOptions::max_split_size: the call paths of all groups together.
  PathTable<PathId> paths_;
  std::vector<PathId> path_of_node_;

  // For a range of a sampled recording: the samples of the process that is being added.
  std::optional<SampledFrames> frames_;
  uint32_t frames_process_ = 0;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_VIEW_BUILDER_H_
