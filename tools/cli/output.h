// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_CLI_OUTPUT_H_
#define CALLSPAN_TOOLS_CLI_OUTPUT_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/base/output_file.h"
#include "tools/profile/profile.h"

namespace callspan::cli {

// The file of -o, for something made from `profile`. It never replaces a recording, and an
// interruption leaves no part of it behind.
absl::StatusOr<OutputFile> CreateOutput(const Profile& profile, const std::string& path);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_OUTPUT_H_
