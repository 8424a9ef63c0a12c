// SPDX-License-Identifier: Apache-2.0
#include "tests/harness/expectation.h"

#include <algorithm>
#include <vector>

#include "tests/harness/call_trees.h"

namespace callspan::test {
namespace {

std::set<std::string> HalfOf(const Program& header) {
  std::set<std::string> half;
  for (size_t i = 0; i < header.functions.size(); i += 2) half.insert(header.functions[i]);
  return half;
}

std::string Joined(const auto& names, const char* separator) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : separator) + name;
  return text;
}

Expectation ExpectHalf(const Program& header, const Program& as_run, bool is_included) {
  const std::set<std::string> half = HalfOf(header);
  const auto is_left_out = [&](const std::string& name) {
    return half.contains(name) != is_included;
  };
  Expectation expected;
  if (is_included) expected.only = half;
  for (const auto& [name, count] : as_run.calls) {
    expected.calls[name] = is_left_out(name) ? 0 : count;
  }
  for (const auto& [path, count] : as_run.paths) {
    Strings names = Split(path, ';');
    if (is_left_out(names.back())) continue;
    std::erase_if(names, is_left_out);
    int64_t& least = expected.least_paths[Joined(names, ";")];
    least = std::max(least, count);
  }
  return expected;
}

Expectation ExpectRoot(const Program& header, const Program& as_run, const Results& whole) {
  Expectation expected = {.root = header.Root()};
  for (const auto& [name, count] : header.calls) expected.calls[name] = 0;
  std::vector<bool> is_inside;  // A row comes after its parent.
  for (const Row& row : whole.rows) {
    is_inside.push_back(row.name == expected.root ||
                        std::ranges::count(header.started_by_root, row.name) != 0 ||
                        (row.parent != kNull && is_inside[row.parent]));
    if (is_inside.back() && header.calls.contains(row.name)) expected.calls[row.name] += row.calls;
  }
  if (as_run.calls.contains(expected.root)) {
    expected.calls[expected.root] = as_run.calls.at(expected.root);
  }
  for (const auto& [path, count] : header.paths) {
    Strings names = Split(path, ';');
    names.erase(names.begin(), std::ranges::find(names, expected.root));
    const std::string from_root = Joined(names, ";");
    if (!names.empty()) expected.paths[from_root] = CallsEndingIn(whole, from_root);
  }
  return expected;
}

}  // namespace

Strings VariablesFor(Selection selection, const Program& header) {
  if (selection == Selection::kAll) return {};
  if (selection == Selection::kOneRoot) return {"CALLSPAN_ROOTS=" + header.Root()};
  return {(selection == Selection::kIncludeHalf ? "CALLSPAN_INCLUDE=" : "CALLSPAN_EXCLUDE=") +
          Joined(HalfOf(header), ",")};
}

Expectation Expect(Selection selection, const Program& header, const Program& as_run,
                   const Results& whole) {
  if (selection == Selection::kAll) {
    return {.calls = as_run.calls,
            .paths = as_run.paths,
            .sampled = header.sampled,
            .library_calls = as_run.library_calls};
  }
  if (selection == Selection::kOneRoot) return ExpectRoot(header, as_run, whole);
  return ExpectHalf(header, as_run, selection == Selection::kIncludeHalf);
}

}  // namespace callspan::test
