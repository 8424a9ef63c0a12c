// SPDX-License-Identifier: Apache-2.0
// callspan's own files. They are found from the running command, so a prefix can be moved.
#ifndef CALLSPAN_TOOLS_PROCESS_INSTALLATION_H_
#define CALLSPAN_TOOLS_PROCESS_INSTALLATION_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace callspan::driver {

struct Installation {
  static absl::StatusOr<Installation> Find();

  std::string Plugin(int clang_major) const;
  // The Clang versions that have a plugin, newest first.
  std::vector<int> PluginVersions() const;

  std::string library_dir;
  std::string include_dir;
  std::string command = {};
};

}  // namespace callspan::driver

#endif  // CALLSPAN_TOOLS_PROCESS_INSTALLATION_H_
