// SPDX-License-Identifier: Apache-2.0
// From recordings to a Profile: for one view, or for any number of them.
#ifndef CALLSPAN_TOOLS_LOAD_LOAD_H_
#define CALLSPAN_TOOLS_LOAD_LOAD_H_

#include <vector>

#include "absl/status/statusor.h"
#include "tools/load/load_options.h"
#include "tools/load/thread_tree.h"
#include "tools/profile/profile.h"

namespace callspan {

// One view. Each thread's tree is dropped once it is summed, so memory is that of the result and of
// the largest thread, plus a little for each process and thread. Reads no timeline unless the range
// is narrowed.
absl::StatusOr<Profile> LoadProfile(const LoadOptions& load, const ViewOptions& view = {});

// Reads once and keeps every thread's tree, for a viewer that changes its view often.
class LoadedRecording {
 public:
  static absl::StatusOr<LoadedRecording> Load(const LoadOptions& options);

  // Has the figures that LoadProfile would give, and a function has the same id in every view. Only
  // a narrowed range goes back to the files, for the timeline.
  absl::StatusOr<Profile> View(const ViewOptions& options) const;

  // All of them, whichever a view chooses. They have no costs.
  const std::vector<Thread>& threads() const { return without_costs_.threads; }

 private:
  Profile without_costs_;
  std::vector<ThreadTree> trees_;  // As Profile::threads.
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_LOAD_H_
