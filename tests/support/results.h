// SPDX-License-Identifier: Apache-2.0
// The output of `report --json` and `tree --json` as plain structs.
#ifndef CALLSPAN_TESTS_SUPPORT_RESULTS_H_
#define CALLSPAN_TESTS_SUPPORT_RESULTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/json.h"

namespace callspan::test {

// Stands for a JSON null.
inline constexpr int64_t kNull = -1;

// A function of a report, or a node of a tree.
struct Row {
  std::string name;
  std::string signature;  // This and the next three: functions only.
  std::string module;
  std::string file;
  int64_t line = kNull;
  int64_t parent = kNull;  // Nodes only: an index into the rows.
  int64_t calls = kNull;
  int64_t wall_ns = kNull;
  int64_t self_wall_ns = kNull;
  int64_t cpu_ns = kNull;
  int64_t self_cpu_ns = kNull;
  int64_t samples = kNull;
  int64_t self_samples = kNull;
  std::string timing;
  bool calls_exact = true;
};

using CallCounts = std::map<std::string, int64_t>;

struct Results {
  static Results FromJson(const Json& json);

  bool Has(std::string_view name) const;
  // The first row of that name. Throws if there is none.
  const Row& operator[](std::string_view name) const;
  // Summed over the rows of that name; zero if there are none.
  int64_t Calls(std::string_view name) const;
  CallCounts CallsByName() const;
  // For a tree: {{"main", 1}, {"main;work", 3}}.
  CallCounts CallsByPath() const;

  std::string mode;
  std::map<std::string, int64_t> warnings;  // Counts by code.
  std::vector<Row> rows;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_SUPPORT_RESULTS_H_
