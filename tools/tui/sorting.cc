// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/sorting.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace callspan::tui {
namespace {

// The figure exists, and is not another name for one that does.
bool IsOffered(const Figures& has, SortKey key) {
  const SortKey total = TotalKeyOf(key);
  return CanSortBy(has, key) && (total != SortKey::kCpu || has.wall) &&
         (total != SortKey::kTotal || has.time());
}

bool HasBothForms(SortKey key) { return SelfKeyOf(key) != TotalKeyOf(key); }

// A choice of a total keeps the list of functions in self figures, if that is how it is.
void ChooseKind(Context& context, SortKey total_key) {
  const bool by_total = HasBothForms(context.sort) && context.sort == TotalKeyOf(context.sort);
  context.sort = by_total ? total_key : SelfKeyOf(total_key);
}

}  // namespace

Menu FigureMenu(Context& context, bool totals_only) {
  Menu menu = {"Sort by"};
  std::vector<SortKey> keys;
  for (const auto& [name, key] : kSortKeyNames) {
    if (!IsOffered(context.profile->has, key) || (totals_only && key != TotalKeyOf(key))) continue;
    if (key == (totals_only ? TotalKeyOf(context.sort) : context.sort)) menu.current = keys.size();
    keys.push_back(key);
    menu.items.emplace_back(name);
  }
  menu.choose = [&context, keys, totals_only](size_t item) {
    if (totals_only) return ChooseKind(context, keys[item]);
    context.sort = keys[item];
  };
  return menu;
}

void NextMetric(Context& context) {
  using enum SortKey;
  const Figures& has = context.profile->has;
  std::vector<SortKey> kinds = {kCpu,   kTotal,   kBlocked,     kPreempted,
                                kCalls, kSamples, kAllocations, kAllocatedBytes};
  std::erase_if(kinds, [&](SortKey key) { return !IsOffered(has, key); });
  if (kinds.empty()) return;
  const auto current = std::ranges::find(kinds, TotalKeyOf(context.sort));
  const SortKey next = kinds.end() - current > 1 ? current[1] : kinds[0];
  ChooseKind(context, next);
  context.message = "By " + MetricWords(has, next);
}

SortKey AdditiveKey(const Context& context) {
  return HasBothForms(context.sort) ? TotalKeyOf(context.sort)
                                    : UsualSort(context.profile->has, /*by_self=*/false);
}

std::string MetricWords(const Figures& has, SortKey total_key) {
  if (total_key == SortKey::kTotal)
    return has.wall ? "wall time" : has.cpu ? "CPU time" : "allocations";
  if (total_key == SortKey::kCpu) return "CPU time";
  if (total_key == SortKey::kWait) return "waiting time";
  const bool is_time = total_key == SortKey::kBlocked || total_key == SortKey::kPreempted;
  return absl::StrReplaceAll(NameIn(kSortKeyNames, total_key), {{"-", " "}}) +
         (is_time ? " time" : "");
}

}  // namespace callspan::tui
