// SPDX-License-Identifier: Apache-2.0
#include "tools/totals/report_rows.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "tools/base/arithmetic.h"
#include "tools/totals/function_stats.h"
#include "tools/totals/scopes.h"

namespace callspan {
namespace {

std::vector<std::string> KeyNames(const std::vector<Function>& functions, GroupBy by) {
  if (by == GroupBy::kNamespace) return NamespacesOf(functions);
  std::vector<std::string> names;
  for (const Function& function : functions) {
    if (by == GroupBy::kClass) {
      names.push_back(ScopeOf(function));
    } else {
      const std::string& path = by == GroupBy::kFile ? function.file : function.module;
      names.push_back(path.empty() ? "(unknown)" : path);
    }
  }
  return names;
}

class SpreadSum {
 public:
  void Add(uint32_t group, uint64_t value) {
    spread_.min = count_++ == 0 ? value : std::min(spread_.min, value);
    if (value > spread_.max) spread_.max_group = group;
    spread_.max = std::max(spread_.max, value);
    sum_ += value;
  }

  Spread Over(size_t group_count) const {
    return {count_ < group_count ? 0 : spread_.min, (sum_ + group_count / 2) / group_count,
            spread_.max, spread_.max_group};
  }

 private:
  Spread spread_;
  uint64_t sum_ = 0;
  size_t count_ = 0;
};

std::vector<ReportRow> CodeRows(const Profile& profile, GroupBy by) {
  std::vector<ReportRow> rows;
  if (by == GroupBy::kFunction) {
    for (const FunctionRow& sum : FunctionCosts(profile)) {
      rows.push_back({sum.group, sum.function, profile.functions[sum.function].label, sum.costs});
    }
    return rows;
  }
  // A key is the first function with that name.
  const std::vector<std::string> names = KeyNames(profile.functions, by);
  std::map<std::string, uint32_t> first_with_name;
  std::vector<uint32_t> keys;
  for (const std::string& name : names)
    keys.push_back(first_with_name.emplace(name, keys.size()).first->second);
  for (const KeyedCosts& sum : SumByKey(profile.nodes, keys.size(),
                                        [&](const Node& node) { return keys[node.function]; })) {
    rows.push_back({sum.group, kNoFunction, names[sum.key], sum.costs});
  }
  return rows;
}

std::vector<ReportRow> GroupRows(const Profile& profile) {
  std::vector<ReportRow> rows;
  for (const Group& group : profile.groups) {
    rows.push_back({static_cast<uint32_t>(rows.size()), kNoFunction, group.name, group.costs});
  }
  for (const Node& node : profile.nodes) rows[node.group].costs.timing |= node.costs.timing;
  return rows;
}

std::vector<ReportRow> ImbalanceRows(const Profile& profile) {
  struct Sums {
    Costs costs;
    std::array<SpreadSum, static_cast<size_t>(SortKey::kName)> figures;
  };
  std::map<FunctionId, Sums> by_function;
  for (const FunctionRow& row : FunctionCosts(profile)) {
    Sums& sums = by_function[row.function];
    sums.costs += row.costs;
    for (size_t key = 0; key < sums.figures.size(); ++key) {
      sums.figures[key].Add(row.group,
                            SortValue(profile.has, row.costs, static_cast<SortKey>(key)));
    }
  }
  std::vector<ReportRow> rows;
  for (const auto& [function, sums] : by_function) {
    rows.push_back({0, function, profile.functions[function].label, sums.costs});
    for (const SpreadSum& sum : sums.figures)
      rows.back().spreads.push_back(sum.Over(profile.groups.size()));
  }
  return rows;
}

// Largest first, or by name; `keep_groups` sorts within each group.
void SortRows(const Figures& has, SortKey key, bool keep_groups, std::vector<ReportRow>& rows) {
  std::ranges::sort(rows, {}, [&](const ReportRow& row) {
    const uint64_t tie_breaker = key == SortKey::kName ? 0 : row.costs.calls;
    return std::tuple<uint32_t, uint64_t, uint64_t, const std::string&>(
        keep_groups ? row.group : 0, ~SortValue(has, row.costs, key), ~tie_breaker, row.name);
  });
}

// Sorts and cuts the rows; with `per_group`, those of each group by themselves.
Listing ListRows(const Profile& profile, const ReportOptions& options, std::vector<ReportRow> rows,
                 bool per_group) {
  SortRows(profile.has, options.sort, per_group, rows);
  Listing listing;
  std::vector<size_t> listed(profile.groups.size());
  for (ReportRow& row : rows) {
    const bool wanted =
        row.function == kNoFunction || options.functions.empty() || options.functions[row.function];
    const Costs& whole = per_group ? profile.groups[row.group].costs : profile.costs;
    if (!wanted || !HasShare(profile.has, options.sort, row.costs, whole, options.min_share))
      continue;
    if (listed[per_group ? row.group : 0]++ < options.limit) {
      listing.rows.push_back(std::move(row));
    } else {
      ++listing.hidden;
    }
  }
  return listing;
}

}  // namespace

Split SplitFor(GroupBy by) {
  if (by == GroupBy::kThread) return Split::kByThread;
  if (by == GroupBy::kProcess) return Split::kByProcess;
  return by == GroupBy::kRank ? Split::kByRank : Split::kNone;
}

ReportRows ChooseReportRows(const Profile& profile, const ReportOptions& options) {
  if (!ComparesGroups(options.group_by)) {
    return {ListRows(profile, options, CodeRows(profile, options.group_by), true), {}};
  }
  return {ListRows(profile, options, ImbalanceRows(profile), false),
          ListRows(profile, options, GroupRows(profile), false)};
}

bool HasShare(const Figures& has, SortKey sort, const Costs& part, const Costs& whole,
              double share) {
  const bool by_time = sort == SortKey::kCalls || sort == SortKey::kOverhead;
  return share == 0 ||
         ShareOf(has, by_time ? SortKey::kTotal : TotalKeyOf(sort), part, whole) >= share;
}

SortKey UsualSort(const Figures& has, bool by_self) {
  SortKey self = has.wall && has.cpu ? SortKey::kSelfCpu : SortKey::kSelf;
  if (!has.time() && has.allocations) self = SortKey::kSelfAllocations;
  return by_self ? self : TotalKeyOf(self);
}

SortKey TotalKeyOf(SortKey key) {
  switch (key) {
    case SortKey::kSelf:
      return SortKey::kTotal;
    case SortKey::kSelfCpu:
      return SortKey::kCpu;
    case SortKey::kSelfWait:
      return SortKey::kWait;
    case SortKey::kSelfBlocked:
      return SortKey::kBlocked;
    case SortKey::kSelfPreempted:
      return SortKey::kPreempted;
    case SortKey::kSelfSamples:
      return SortKey::kSamples;
    case SortKey::kSelfAllocations:
      return SortKey::kAllocations;
    case SortKey::kSelfAllocatedBytes:
      return SortKey::kAllocatedBytes;
    default:
      return key;
  }
}

SortKey SelfKeyOf(SortKey key) {
  for (const auto& [name, self] : kSortKeyNames) {
    if (self != key && TotalKeyOf(self) == key) return self;
  }
  return key;
}

double ShareOf(const Figures& has, SortKey key, const Costs& part, const Costs& whole) {
  if (key == SortKey::kPerCall || key == SortKey::kName) key = SortKey::kTotal;
  return Fraction(SortValue(has, part, key), key == SortKey::kOverhead
                                                 ? whole.total.overhead_ns
                                                 : SortValue(has, whole, TotalKeyOf(key)));
}

bool CanSortBy(const Figures& has, SortKey key) {
  switch (key) {
    case SortKey::kCalls:
    case SortKey::kPerCall:
      return has.calls;
    case SortKey::kSelfCpu:
    case SortKey::kCpu:
      return has.cpu;
    case SortKey::kSelfWait:
    case SortKey::kWait:
    case SortKey::kSelfBlocked:
    case SortKey::kBlocked:
    case SortKey::kSelfPreempted:
    case SortKey::kPreempted:
      return has.wall && has.cpu;
    case SortKey::kSelfSamples:
    case SortKey::kSamples:
      return has.samples;
    case SortKey::kOverhead:
      return has.overhead;
    default:
      return has.allocations || !IsOfAllocations(key);
  }
}

uint64_t SortValue(const Figures& has, const Costs& costs, SortKey key) {
  switch (key) {
    case SortKey::kSelf:
      return has.time() ? has.TimeNs(costs.self) : costs.self.allocations;
    case SortKey::kTotal:
      return has.time() ? has.TimeNs(costs.total) : costs.total.allocations;
    case SortKey::kCalls:
      return costs.calls;
    case SortKey::kSelfCpu:
      return costs.self.cpu_ns;
    case SortKey::kCpu:
      return costs.total.cpu_ns;
    case SortKey::kSelfWait:
      return costs.self.wait_ns();
    case SortKey::kWait:
      return costs.total.wait_ns();
    case SortKey::kSelfBlocked:
      return costs.self.blocked_ns();
    case SortKey::kBlocked:
      return costs.total.blocked_ns();
    case SortKey::kSelfPreempted:
      return costs.self.preempted_ns;
    case SortKey::kPreempted:
      return costs.total.preempted_ns;
    case SortKey::kSelfSamples:
      return costs.self.samples;
    case SortKey::kSamples:
      return costs.total.samples;
    case SortKey::kOverhead:
      return costs.self.overhead_ns;
    case SortKey::kPerCall:
      return costs.calls == 0 ? 0 : has.TimeNs(costs.total) / costs.calls;
    case SortKey::kSelfAllocations:
      return costs.self.allocations;
    case SortKey::kAllocations:
      return costs.total.allocations;
    case SortKey::kSelfAllocatedBytes:
      return costs.self.allocated_bytes;
    case SortKey::kAllocatedBytes:
      return costs.total.allocated_bytes;
    case SortKey::kName:
      break;
  }
  return 0;
}

}  // namespace callspan
