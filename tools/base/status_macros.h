// SPDX-License-Identifier: Apache-2.0
// Early returns for absl::Status and absl::StatusOr.
#ifndef CALLSPAN_TOOLS_BASE_STATUS_MACROS_H_
#define CALLSPAN_TOOLS_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status status_ = (expression); !status_.ok()) return status_; \
  } while (false)

#define CALLSPAN_PASTE_TOKENS(a, b) a##b
#define CALLSPAN_PASTE(a, b) CALLSPAN_PASTE_TOKENS(a, b)

#define CALLSPAN_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                                 \
  if (!result.ok()) return std::move(result).status();        \
  target = *std::move(result)

#define ASSIGN_OR_RETURN(target, expression) \
  CALLSPAN_ASSIGN_OR_RETURN(CALLSPAN_PASTE(result_, __LINE__), target, expression)

#endif  // CALLSPAN_TOOLS_BASE_STATUS_MACROS_H_
