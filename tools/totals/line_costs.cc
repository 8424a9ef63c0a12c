// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/line_costs.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "tools/base/errors.h"
#include "tools/recording/file_index.h"
#include "tools/totals/function_stats.h"

namespace callspan {
namespace {

// `statements` are those of the threads from `first` to before `end`.
std::vector<LineCost> RowsOf(const Profile& profile, const std::vector<Statement>& statements,
                             uint32_t first, size_t end, bool call_sites) {
  std::vector<LineCost> rows;
  std::map<std::tuple<FunctionId, std::string, uint32_t>, size_t> positions;
  std::set<FunctionId> probed;  // Their lines that never ran have rows too.
  for (const Statement& statement : statements) {
    if (statement.costs.calls != 0) probed.insert(statement.function);
  }
  for (const Statement& statement : statements) {
    if (statement.costs.empty() && !probed.contains(statement.function)) continue;
    const auto [position, added] =
        positions.try_emplace({statement.function, statement.file, statement.line}, rows.size());
    if (added) rows.push_back({statement.function, 0, statement.file, statement.line});
    Costs& costs = rows[position->second].costs;
    // A line runs as often as its most frequent part.
    costs.calls = std::max(costs.calls, statement.costs.calls);
    costs.self += call_sites ? statement.callees_self : statement.costs.self;
    costs.total += statement.costs.total;
    costs.timing |= statement.costs.timing;
  }
  for (uint32_t thread = first; thread < end; ++thread) {
    const Amount& amount = call_sites ? profile.threads[thread].without_call_site
                                      : profile.threads[thread].without_source;
    if (profile.mode == format::Mode::kSample && amount.samples != 0) {
      rows.push_back({.thread = thread, .costs = {0, amount, amount, kSampled}});
    }
  }
  std::ranges::stable_sort(rows, [&](const LineCost& a, const LineCost& b) {
    const uint64_t a_ns = profile.has.TimeNs(a.costs.self);
    const uint64_t b_ns = profile.has.TimeNs(b.costs.self);
    return std::tie(b_ns, a.file, a.line) < std::tie(a_ns, b.file, b.line);
  });
  return rows;
}

}  // namespace

absl::Status RequireLines(const Profile& profile) {
  if (profile.mode == format::Mode::kSample) return absl::OkStatus();
  if (profile.mode != format::Mode::kLines) {
    return Error("a recording in ", ModeName(profile.mode),
                 " mode has no lines: record with --mode=sample, or for exact hits build with "
                 "--callspan-lines and record with --mode=lines");
  }
  if (profile.statements.empty()) {
    return Error(
        "no statement probe ran: build with --callspan-lines[=SELECTORS], and select "
        "functions that run; or record with --mode=sample, which needs no probes");
  }
  return absl::OkStatus();
}

std::vector<LineCost> LineCosts(const Profile& profile, bool call_sites) {
  return RowsOf(profile, profile.statements, 0, profile.threads.size(), call_sites);
}

std::vector<LineCost> FunctionsAsLines(const Profile& profile) {
  std::vector<LineCost> lines;
  for (const FunctionRow& row : FunctionCosts(profile)) {
    const Function& function = profile.functions[row.function];
    lines.push_back({.function = row.function,
                     .file = function.file,
                     .line = function.line,
                     .costs = row.costs});
  }
  return lines;
}

std::vector<LineCost> ThreadLineCosts(const Profile& profile, uint32_t thread, bool call_sites) {
  return RowsOf(profile, profile.thread_statements[thread], thread, thread + size_t{1}, call_sites);
}

}  // namespace callspan
