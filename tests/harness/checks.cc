// SPDX-License-Identifier: Apache-2.0
#include "tests/harness/checks.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>

#include "tests/harness/program.h"

namespace callspan::test {
namespace {

std::string Mismatch(const std::string& what, int64_t calls, const std::string& wanted) {
  return what + " has " + std::to_string(calls) + " calls, not " + wanted;
}

// A tallied function has its calls shared out among its paths.
bool IsEstimated(const Results& tree, const std::string& path) {
  const Strings names = Split(path, ';');
  return std::ranges::any_of(
      tree.rows, [&](const Row& row) { return !row.calls_exact && row.name == names.back(); });
}

Strings CheckTree(const Expectation& expected, const Results& tree) {
  Strings complaints;
  CallCounts calls = tree.CallsByName();
  for (const auto& [function, count] : calls) {
    if (expected.only && !expected.only->contains(function)) {
      complaints.push_back(function + " is recorded, but not selected");
    }
  }
  for (const auto& [function, count] : expected.calls) {
    if (calls[function] == count) continue;
    complaints.push_back(Mismatch(function, calls[function], std::to_string(count)));
  }
  for (const auto& [path, count] : expected.paths) {
    const int64_t found = CallsEndingIn(tree, path);
    if (found != count && !IsEstimated(tree, path))
      complaints.push_back(Mismatch(path, found, std::to_string(count)));
  }
  for (const auto& [path, count] : expected.least_paths) {
    const int64_t found = CallsEndingIn(tree, path);
    if (found < count && !IsEstimated(tree, path))
      complaints.push_back(Mismatch(path, found, std::to_string(count) + "+"));
  }
  for (const Row& row : tree.rows) {
    if (!expected.root.empty() && row.parent == kNull && row.name != expected.root) {
      complaints.push_back(row.name + " is recorded outside the root");
    }
  }
  return complaints;
}

// The function's callers, if the expected paths account for all its calls; otherwise none.
std::set<std::string> AllCallersOf(const Expectation& expected, const std::string& function) {
  std::set<std::string> callers;
  int64_t calls = 0;
  for (const auto& [path, count] : expected.paths) {
    const Strings names = Split(path, ';');
    if (names.size() < 2 || names.back() != function) continue;
    callers.insert(names[names.size() - 2]);
    calls += count;
  }
  if (calls != expected.calls.at(function)) callers.clear();
  return callers;
}

bool IsUnderAnyOf(const Results& tree, const Row& row, const std::set<std::string>& names) {
  for (int64_t above = row.parent; above != kNull; above = tree.rows[above].parent) {
    if (names.contains(tree.rows[above].name) || tree.rows[above].name == "[truncated]")
      return true;
  }
  return false;
}

}  // namespace

Strings CheckTotals(const Expectation& expected, const CallTrees& trees) {
  return CheckTree(expected, trees.totals);
}

Strings CheckTimeline(const Expectation& expected, const CallTrees& trees) {
  if (!trees.timeline) return {"there is no timeline"};
  Strings complaints = CheckTree(expected, *trees.timeline);
  for (std::string& complaint : complaints) complaint += " on the timeline";
  return complaints;
}

Strings CheckLibraryCalls(const Expectation& expected, const CallTrees& trees) {
  if (trees.library_calls.empty()) return {"no library call is recorded"};
  Strings complaints;
  CallCounts calls = trees.library_calls;
  for (const auto& [function, count] : expected.library_calls) {
    if (calls[function] != count)
      complaints.push_back(Mismatch(function, calls[function], std::to_string(count)));
  }
  return complaints;
}

Strings CheckSamples(const Expectation& expected, const CallTrees& trees) {
  if (!trees.is_sampled) return {"the recording is not one of samples"};
  Strings complaints;
  for (const std::string& function : expected.sampled) {
    if (!trees.totals.Has(function)) complaints.push_back(function + " has no samples");
  }
  for (const Row& row : trees.totals.rows) {
    if (row.calls != 0) complaints.push_back(Mismatch(row.name, row.calls, "samples alone"));
    if (!expected.calls.contains(row.name)) continue;
    const std::set<std::string> callers = AllCallersOf(expected, row.name);
    if (!callers.empty() && !IsUnderAnyOf(trees.totals, row, callers)) {
      complaints.push_back(row.name + " is sampled without its caller");
    }
  }
  return complaints;
}

}  // namespace callspan::test
