// SPDX-License-Identifier: Apache-2.0
#include "tools/diff/diff_causes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

namespace callspan {
namespace {

// The share of a function's change that must start there for the function to be named.
constexpr double kOwnShare = 1.0 / 3;
// The share that must be special to some callers for the change to be theirs.
constexpr double kCallersShare = 2.0 / 3;
// A caller with less of a function's time is too noisy to say how the function changed.
constexpr double kWitnessShare = 0.05;

// Contributions to a function's change, as shares of it.
struct Part {
  double sum = 0;
  double largest = 0;
  DiffCause cause = DiffCause::kNone;
  FunctionId other = kNoFunction;
};

// The part of a function's change that all of its callers see.
class CommonChange {
 public:
  void Add(double change) {
    least_ = std::min(least_, change);
    most_ = std::max(most_, change);
  }
  double Get() const { return least_ > most_ ? 0 : std::clamp(0.0, least_, most_); }

 private:
  double least_ = std::numeric_limits<double>::max();
  double most_ = std::numeric_limits<double>::lowest();
};

struct Account {
  Sides<double> entries = {};  // Calls by other functions.
  // Their time in the base, and what the new calls would take at each caller's old cost.
  Sides<double> work = {};
  bool kept_a_caller = false;
  CommonChange ratio;  // In the time of one call.
  CommonChange difference;
  Part own;
  Part callees;
  Part callers;  // All change in the number of its calls.
  Part edges;    // What starts in a caller, and so is also in that caller's `own`.

  // How much more is asked of the function. Calls alone would not say, since one caller's calls
  // may cost far more than another's.
  double Growth() const {
    const Sides<double>& asked = kept_a_caller ? work : entries;
    return asked[kBase] > 0 && asked[kNew] > 0 ? asked[kNew] / asked[kBase] : 1;
  }
};

bool IsOnBothSides(const DiffEdge& edge) { return edge.calls[kBase] > 0 && edge.calls[kNew] > 0; }
double PerCall(const DiffEdge& edge, Side side) { return edge.total[side] / edge.calls[side]; }
double AtOldCost(const DiffEdge& edge) {
  return IsOnBothSides(edge) ? PerCall(edge, kBase) * edge.calls[kNew] : edge.total[kNew];
}

DiffCause WithoutCallCounts(DiffCause cause) {
  using enum DiffCause;
  if (cause == kCallCount || cause == kCallCost) return kTimeInCallee;
  return cause == kCallerCount || cause == kCallerCost ? kTimeForCaller : cause;
}

class CauseFinder {
 public:
  explicit CauseFinder(Diff& diff) : diff_(diff), accounts_(diff.rows.size()) {}

  void Run(const std::vector<DiffEdge>& edges) {
    for (const DiffEdge& edge : edges) Observe(edge);
    for (const DiffEdge& edge : edges) {
      diff_.metric == Metric::kCalls ? ShareCalls(edge) : ShareTime(edge);
    }
    for (DiffRow& row : diff_.rows) Decide(row);
    // A change between two functions is named at the callee if it is lost in the caller.
    std::vector<DiffRow*> callees;
    for (DiffRow& row : diff_.rows) {
      if (row.changed && StartsAtEdge(row) && !IsNamedAtCaller(row)) callees.push_back(&row);
    }
    for (DiffRow* row : callees) row->origin = true;
  }

 private:
  void Observe(const DiffEdge& edge) {
    if (edge.caller == edge.callee) return;
    if (edge.calls_estimated) estimated_edges_.emplace(edge.caller, edge.callee);
    Account& callee = accounts_[edge.callee];
    if (diff_.has.calls) {
      for (const Side side : {kBase, kNew}) callee.entries[side] += edge.calls[side];
      callee.work[kBase] += edge.total[kBase];
      callee.work[kNew] += AtOldCost(edge);
      callee.kept_a_caller |= IsOnBothSides(edge);
    }
    const auto whole = static_cast<double>(diff_.Value(diff_.rows[edge.callee], kBase));
    if (!IsOnBothSides(edge) || edge.total[kBase] <= kWitnessShare * whole) return;
    callee.ratio.Add(PerCall(edge, kNew) / PerCall(edge, kBase) - 1);
    callee.difference.Add(PerCall(edge, kNew) - PerCall(edge, kBase));
  }

  void Add(FunctionId function, Part Account::* which, double amount, DiffCause cause,
           FunctionId other) {
    if (function == kNoFunction || diff_.Delta(diff_.rows[function]) == 0) return;
    const double share = amount / diff_.Delta(diff_.rows[function]);
    Part& part = accounts_[function].*which;
    part.sum += share;
    if (share > part.largest) part = {part.sum, share, cause, other};
  }

  // A function that came or went did not change the calls that it makes.
  bool CallerStayed(const DiffEdge& edge) const {
    return edge.caller == kNoFunction || diff_.rows[edge.caller].present == Sides<bool>{true, true};
  }

  double CallerGrowth(const DiffEdge& edge) const {
    return edge.caller == kNoFunction ? 1 : accounts_[edge.caller].Growth();
  }

  void ShareCalls(const DiffEdge& edge) {
    Add(edge.callee, &Account::callers, edge.calls[kNew] - edge.calls[kBase],
        DiffCause::kCallerCount, edge.caller);
    if (!CallerStayed(edge)) return;
    Add(edge.callee, &Account::edges, edge.calls[kNew] - edge.calls[kBase] * CallerGrowth(edge),
        DiffCause::kCallerCount, edge.caller);
  }

  void ShareTime(const DiffEdge& edge) {
    if (edge.caller == edge.callee) return;
    const Account& callee = accounts_[edge.callee];
    const double at_old_cost = AtOldCost(edge);
    Add(edge.callee, &Account::callers, at_old_cost - edge.total[kBase], DiffCause::kCallerCount,
        edge.caller);
    if (!CallerStayed(edge)) return;
    // A figure that leaves out callees is no part of the caller's.
    const FunctionId charged = IsSelfOnly(diff_.metric) ? kNoFunction : edge.caller;
    const double by_count = at_old_cost - edge.total[kBase] * CallerGrowth(edge);
    Add(charged, &Account::own, by_count, DiffCause::kCallCount, edge.callee);
    Add(edge.callee, &Account::edges, by_count, DiffCause::kCallerCount, edge.caller);
    if (!IsOnBothSides(edge)) return;

    // A callee may change by a factor, or by a fixed time a call. What neither explains is special.
    const double by_cost = edge.total[kNew] - at_old_cost;
    const double special = std::ranges::min({by_cost - at_old_cost * callee.ratio.Get(),
                                             by_cost - edge.calls[kNew] * callee.difference.Get()},
                                            {}, [](double amount) { return std::abs(amount); });
    Add(charged, &Account::own, special, DiffCause::kCallCost, edge.callee);
    Add(edge.callee, &Account::edges, special, DiffCause::kCallerCost, edge.caller);
    Add(charged, &Account::callees, by_cost - special, DiffCause::kCallee, edge.callee);
  }

  void Decide(DiffRow& row) {
    const Account& account = accounts_[row.function];
    if (diff_.metric != Metric::kCalls && row.present[kBase] && row.present[kNew]) {
      const auto self = [&](Side side) {
        return static_cast<double>(SelfOf(row.costs[side], diff_.metric));
      };
      Add(row.function, &Account::own, self(kNew) - self(kBase) * account.Growth(),
          DiffCause::kOwnCode, kNoFunction);
    }
    const Part* part =
        account.callees.sum > account.callers.sum ? &account.callees : &account.callers;
    if (StartsAtEdge(row)) {
      part = &account.edges;
    } else if (account.own.sum >= kOwnShare) {
      part = &account.own;
      row.origin = row.changed;
    }
    row.other = part->other;
    row.cause = CountsSupport(row, part->cause) ? part->cause : WithoutCallCounts(part->cause);
  }

  // A count that was shared out by samples follows the time, so it tells nothing of the time of one
  // call. It shows more calls only as far as the callee's exact count has moved the same way.
  bool CountsSupport(const DiffRow& row, DiffCause cause) const {
    if (!diff_.has.calls) return false;
    if (row.other == kNoFunction || diff_.metric == Metric::kCalls) return true;
    const bool is_caller = cause == DiffCause::kCallCount || cause == DiffCause::kCallCost;
    const auto edge =
        is_caller ? std::pair(row.function, row.other) : std::pair(row.other, row.function);
    if (!estimated_edges_.contains(edge)) return true;
    if (cause == DiffCause::kCallCost || cause == DiffCause::kCallerCost) return false;
    const std::optional<double> calls = TotalChange(diff_.rows[edge.second], Metric::kCalls);
    return !calls || *calls * diff_.Delta(row) > 0;
  }

  bool StartsAtEdge(const DiffRow& row) const {
    const Account& account = accounts_[row.function];
    return account.edges.sum >= (account.own.sum >= kOwnShare ? kCallersShare : kOwnShare);
  }

  bool IsNamedAtCaller(const DiffRow& row) const {
    if (row.other == kNoFunction) return false;
    const DiffRow& caller = diff_.rows[row.other];
    return caller.origin && (caller.regression || !row.regression);
  }

  Diff& diff_;
  std::vector<Account> accounts_;
  std::set<std::pair<FunctionId, FunctionId>> estimated_edges_;  // Caller and callee.
};

}  // namespace

void FindDiffCauses(const std::vector<DiffEdge>& edges, Diff& diff) {
  CauseFinder(diff).Run(edges);
}

}  // namespace callspan
