// SPDX-License-Identifier: Apache-2.0
// Errors are messages for the user: each names the cause and, where there is one, the remedy.
#ifndef CALLSPAN_TOOLS_BASE_ERRORS_H_
#define CALLSPAN_TOOLS_BASE_ERRORS_H_

#include <cerrno>
#include <cstring>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace callspan {

template <typename... Parts>
absl::Status Error(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// "cannot open PATH: No such file or directory", from errno.
inline absl::Status SystemError(const char* verb, const std::string& path) {
  const char* reason = std::strerror(errno);
  return Error("cannot ", verb, " ", path, ": ", reason);
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_ERRORS_H_
