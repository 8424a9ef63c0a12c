// SPDX-License-Identifier: Apache-2.0
// callspan's own files. They are found from the running command, so a prefix can be moved.
#ifndef CALLSPAN_TOOLS_PROCESS_INSTALLATION_H_
#define CALLSPAN_TOOLS_PROCESS_INSTALLATION_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace callspan {

struct Installation {
  static absl::StatusOr<Installation> Find();

  std::string ClangPlugin(int major) const;
  // The Clang versions that have a plugin, newest first.
  std::vector<int> ClangPluginVersions() const;

  // A GCC's `release` has the form gcc-12.2.0-x86_64-linux-gnu.
  std::string GccPlugin(const std::string& release) const;
  std::vector<std::string> GccPluginReleases() const;

  std::string library_dir;
  std::string include_dir;
  std::string command = {};
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROCESS_INSTALLATION_H_
