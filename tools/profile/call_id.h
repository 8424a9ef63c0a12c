// SPDX-License-Identifier: Apache-2.0
// Names a call of a recording, whatever is selected.
#ifndef CALLSPAN_TOOLS_PROFILE_CALL_ID_H_
#define CALLSPAN_TOOLS_PROFILE_CALL_ID_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace callspan {

struct CallId {
  uint32_t process = 0;  // Process::number.
  uint32_t tree = 0;     // Thread::tree.
  uint64_t sequence = 0;
  uint32_t ordinal = 0;

  bool operator==(const CallId&) const = default;

  // "TREE.SEQUENCE.ORDINAL", after "PROCESS." unless that is zero.
  std::string ToString() const;
  static std::optional<CallId> Parse(absl::string_view text);
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_CALL_ID_H_
