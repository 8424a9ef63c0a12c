// SPDX-License-Identifier: Apache-2.0
#include "tools/load/load.h"

#include "tools/base/status_macros.h"
#include "tools/load/profile_reader.h"
#include "tools/load/view_builder.h"

namespace callspan {

absl::StatusOr<Profile> LoadProfile(const LoadOptions& load, const ViewOptions& view) {
  Profile profile;
  ProfileReader reader(load, profile);
  RETURN_IF_ERROR(reader.Open());
  ViewBuilder builder(view, reader.functions(), profile);
  RETURN_IF_ERROR(builder.Begin());
  RETURN_IF_ERROR(
      reader.ReadThreads([&](uint32_t thread, absl::FunctionRef<ThreadTree()> read_tree) {
        return builder.AddThread(thread, read_tree);
      }));
  RETURN_IF_ERROR(builder.Finish());
  return profile;
}

absl::StatusOr<LoadedRecording> LoadedRecording::Load(const LoadOptions& options) {
  LoadedRecording loaded;
  ProfileReader reader(options, loaded.without_costs_);
  RETURN_IF_ERROR(reader.Open());
  RETURN_IF_ERROR(reader.ReadThreads([&](uint32_t, absl::FunctionRef<ThreadTree()> read_tree) {
    loaded.trees_.push_back(read_tree());
    return absl::OkStatus();
  }));
  return loaded;
}

absl::StatusOr<Profile> LoadedRecording::View(const ViewOptions& options) const {
  Profile profile = without_costs_;
  ViewBuilder builder(options, profile.functions, profile);
  RETURN_IF_ERROR(builder.Begin());
  for (uint32_t thread = 0; thread < trees_.size(); ++thread) {
    RETURN_IF_ERROR(builder.AddThread(thread, [&] { return trees_[thread]; }));
  }
  RETURN_IF_ERROR(builder.Finish());
  return profile;
}

}  // namespace callspan
