// SPDX-License-Identifier: Apache-2.0
// Gives the same function one id in all processes.
#ifndef CALLSPAN_TOOLS_PROFILE_FUNCTION_TABLE_H_
#define CALLSPAN_TOOLS_PROFILE_FUNCTION_TABLE_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/function.h"

namespace callspan {

// The same for one function of one build, in every process.
std::string IdentityOf(const Function& function);

class FunctionTable {
 public:
  // Needs `symbol` (or `address`) and what is known of the module and the source; fills in the
  // names. Functions are the same if module and symbol are, and also the file for static ones.
  FunctionId Intern(Function function);

  const std::vector<Function>& functions() const { return functions_; }
  // Also sets their labels.
  std::vector<Function> Take();

 private:
  std::vector<Function> functions_;
  absl::flat_hash_map<std::string, FunctionId> ids_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_FUNCTION_TABLE_H_
