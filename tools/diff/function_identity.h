// SPDX-License-Identifier: Apache-2.0
// Gives one id to a function in all builds of a program, whatever happened to its build id, its
// paths, its parameters or the suffix that the compiler gave it.
#ifndef CALLSPAN_TOOLS_DIFF_FUNCTION_IDENTITY_H_
#define CALLSPAN_TOOLS_DIFF_FUNCTION_IDENTITY_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/function.h"

namespace callspan {

class FunctionIdentities {
 public:
  // Returns the id of each function of one run. Functions of one build never share an id.
  std::vector<FunctionId> Add(const std::vector<Function>& functions);

  size_t size() const { return known_.size(); }

  // The functions by id, each as in the last run that had it.
  std::vector<Function> Take() &&;

 private:
  using KeyOf = std::string (*)(const Function&);

  // Pairs the functions that have no id yet with known ones, where the key leaves no doubt.
  void MatchBy(KeyOf key_of, const std::vector<Function>& functions,
               std::vector<FunctionId>& ids) const;

  std::vector<Function> known_;
  std::vector<std::vector<std::string>> builds_;  // By id: the build ids that had the function.
  absl::flat_hash_map<std::string, FunctionId> exact_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_DIFF_FUNCTION_IDENTITY_H_
