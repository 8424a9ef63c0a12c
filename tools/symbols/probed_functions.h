// SPDX-License-Identifier: Apache-2.0
// The functions that have probes in a binary, under any front end.
#ifndef CALLSPAN_TOOLS_SYMBOLS_PROBED_FUNCTIONS_H_
#define CALLSPAN_TOOLS_SYMBOLS_PROBED_FUNCTIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace callspan {

struct ProbedFunction {
  std::string symbol;
  std::string file;  // Empty if unknown.
  uint32_t line;     // Zero if unknown.
  const char* front_end;
  bool has_line_probes = false;
};

// In no particular order. It is an error if there are none.
absl::StatusOr<std::vector<ProbedFunction>> ListProbedFunctions(const std::string& path);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_SYMBOLS_PROBED_FUNCTIONS_H_
