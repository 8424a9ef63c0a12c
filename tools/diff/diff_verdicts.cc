// SPDX-License-Identifier: Apache-2.0
#include "tools/diff/diff_verdicts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "tools/base/units.h"
#include "tools/diff/significance.h"

namespace callspan {
namespace {

// The chance that noise alone makes any function of a comparison significant.
constexpr double kFalseAlarmRate = 0.01;
// A few runs may agree more closely than times ever repeat.
constexpr double kLeastTimeNoise = 0.005;
// Single runs of one program often differ by a fifth in a function's time. So a change between two
// counts only from this factor, and if it is this share of the whole.
constexpr double kLeastUntestedFactor = 1.3;
constexpr double kLeastUntestedShare = 0.03;
// With a change in the number of calls, which has no noise, this change of time is enough.
constexpr double kLeastChangeWithCalls = 0.05;
constexpr double kUntestedDeviations = 4;
// A change with a lower p-value is likely, and gets a second test against the rest of the program.
constexpr double kLikelyChange = 0.02;
constexpr uint64_t kLeastRestPercent = 10;

template <typename Read>
std::vector<uint64_t> Series(const std::vector<Costs>& costs, size_t runs, Read read) {
  std::vector<uint64_t> values(runs);
  std::ranges::transform(costs, values.begin(), read);
  return values;
}

Costs MedianCosts(const std::vector<Costs>& costs, size_t runs) {
  Costs median;
  median.calls = Median(Series(costs, runs, [](const Costs& run) { return run.calls; }));
  for (const Costs& run : costs) {
    median.timing |= run.timing;
    median.self_estimated |= run.self_estimated;
    median.share.estimated |= run.share.estimated;
  }
  for (const auto amount : {&Costs::self, &Costs::total}) {
    for (const auto figure : kAmountFigures) {
      median.*amount.*figure =
          Median(Series(costs, runs, [&](const Costs& run) { return run.*amount.*figure; }));
    }
  }
  return median;
}

class Judge {
 public:
  Judge(const DiffOptions& options, const Diff& diff) : options_(options), diff_(diff) {}

  DiffRow Summarize(FunctionId function, const RunCosts& costs) const {
    DiffRow row = {.function = function};
    for (const Side side : {kBase, kNew}) {
      row.costs[side] = MedianCosts(costs[side], diff_.runs[side]);
      row.present[side] = !costs[side].empty();
    }
    row.change = TotalChange(row, diff_.metric);
    const DiffRow& whole = function == kNoFunction ? row : diff_.whole;
    const Metric time = diff_.has.cpu ? Metric::kCpu : Metric::kWall;
    // A few more calls of something slow matter as much as many of something quick.
    row.matters = IsLarge(row, whole, diff_.metric) ||
                  (diff_.metric == Metric::kCalls && IsLarge(row, whole, time));
    return row;
  }

  // `tests` is the number of rows that could raise an alarm.
  void Test(const RunCosts& costs, const RunCosts& whole, size_t tests, DiffRow& row) const {
    std::optional<NoiseTest> test =
        TestForChange(Totals(costs, kBase), Totals(costs, kNew), LeastNoise(row));
    const bool may_be_over = test ? MayBeOverLimit(*test, row) : IsOverLimit(row);
    if (test) {
      if (test->p_value < kLikelyChange) {
        const std::optional<NoiseTest> relative = TestAgainstRest(costs, whole, row);
        if (relative && relative->p_value < test->p_value) test = relative;
      }
      row.p_value = test->p_value;
      row.noise = test->noise;
      row.significant = test->p_value * static_cast<double>(tests) < kFalseAlarmRate;
    }
    row.changed =
        row.matters && diff_.Delta(row) != 0 && row.significant.value_or(IsLargeChange(row));
    row.regression = row.changed && IsOverLimit(row);
    row.undecided = row.matters && !row.regression && may_be_over;
  }

  // A machine that is slower in one run slows most functions alike, which is none's own change.
  void MeasureDrift(const std::vector<DiffRow>& rows) {
    constexpr size_t kLeastWitnesses = 3;
    std::vector<double> factors;
    for (const DiffRow& row : rows) {
      const auto base = static_cast<double>(SelfOf(row.costs[kBase], diff_.metric));
      const auto now = static_cast<double>(SelfOf(row.costs[kNew], diff_.metric));
      if (std::min(base, now) >
          options_.min_share * static_cast<double>(diff_.Value(diff_.whole, kBase))) {
        factors.push_back(now / base);
      }
    }
    std::ranges::sort(factors);
    if (factors.size() < kLeastWitnesses) return;
    drift_ = std::midpoint(factors[(factors.size() - 1) / 2], factors[factors.size() / 2]);
  }

 private:
  bool IsOverLimit(const DiffRow& row) const {
    if (!options_.fail_over) return false;
    if (row.change) return *row.change > *options_.fail_over;
    // Code that did not allocate has begun to.
    return IsOfAllocations(diff_.metric) && row.present[kBase] && row.present[kNew];
  }

  // Small functions are always noisy. One keeps the gate from passing only if its rise is likely,
  // or if what noise may hide beyond the limit is a share of the whole that matters.
  bool MayBeOverLimit(const NoiseTest& test, const DiffRow& row) const {
    if (!options_.fail_over || !row.change) return false;
    if (IsOverLimit(row) && test.p_value < kLikelyChange) return true;
    const double hidden =
        (test.most_change - *options_.fail_over) * static_cast<double>(diff_.Value(row, kBase));
    return test.noise > 0 &&
           hidden > options_.min_share * static_cast<double>(diff_.Value(diff_.whole, kBase));
  }

  std::vector<uint64_t> Totals(const RunCosts& costs, Side side) const {
    return Series(costs[side], diff_.runs[side],
                  [&](const Costs& run) { return TotalOf(run, diff_.metric); });
  }

  // A machine that changes speed between runs slows all functions alike. If the rest of the program
  // did not change, the ratio to it is free of that noise.
  std::optional<NoiseTest> TestAgainstRest(const RunCosts& costs, const RunCosts& whole,
                                           const DiffRow& row) const {
    constexpr double kScale = 1e9;
    if (!IsTime(diff_.metric) || SamplingNoise(row) != 0) return std::nullopt;
    Sides<std::vector<uint64_t>> rests;
    Sides<std::vector<uint64_t>> ratios;
    for (const Side side : {kBase, kNew}) {
      if (costs[side].size() != whole[side].size()) return std::nullopt;
      for (size_t run = 0; run < whole[side].size(); ++run) {
        const uint64_t all = TotalOf(whole[side][run], diff_.metric);
        const uint64_t own = std::min(all, TotalOf(costs[side][run], diff_.metric));
        if ((all - own) * 100 <= all * kLeastRestPercent) return std::nullopt;
        rests[side].push_back(all - own);
        ratios[side].push_back(static_cast<uint64_t>(kScale * static_cast<double>(own) /
                                                     static_cast<double>(all - own)));
      }
    }
    const std::optional<NoiseTest> rest = TestForChange(rests[kBase], rests[kNew], kLeastTimeNoise);
    const bool agrees = (Median(ratios[kNew]) > Median(ratios[kBase])) == (diff_.Delta(row) > 0);
    if (!rest || rest->p_value < kLikelyChange || !agrees) return std::nullopt;
    return TestForChange(ratios[kBase], ratios[kNew], kLeastTimeNoise);
  }

  bool IsLarge(const DiffRow& row, const DiffRow& whole, Metric metric) const {
    return std::ranges::any_of(std::array{kBase, kNew}, [&](Side side) {
      const uint64_t value = TotalOf(row.costs[side], metric);
      const auto all = static_cast<double>(TotalOf(whole.costs[side], metric));
      return value > 0 && static_cast<double>(value) >= options_.min_share * all &&
             (!IsTime(metric) || value >= options_.min_ns);
    });
  }

  // The relative error of a count of samples, or zero if the figure was not sampled.
  double SamplingNoise(const DiffRow& row) const {
    if (IsRepeatable(diff_.metric) || !diff_.has.samples) return 0;
    const uint64_t samples =
        std::max({row.costs[kBase].total.samples, row.costs[kNew].total.samples, uint64_t{1}});
    return 1 / std::sqrt(static_cast<double>(samples));
  }

  // Whether chance in which calls the samples fell could have made the change.
  bool MayBeSamplingError(const DiffRow& row) const {
    if (!diff_.has.samples && ((row.costs[kBase].timing | row.costs[kNew].timing) & kSampled) == 0)
      return false;
    const auto both = static_cast<double>(diff_.Value(row, kBase) + diff_.Value(row, kNew));
    const double error = diff_.metric == Metric::kSamples
                             ? std::sqrt(both)
                             : std::sqrt(static_cast<double>(diff_.sample_interval_ns) * both);
    return std::abs(diff_.Delta(row)) <= kUntestedDeviations * error;
  }

  double LeastNoise(const DiffRow& row) const {
    return IsRepeatable(diff_.metric) ? 0 : std::max(kLeastTimeNoise, SamplingNoise(row));
  }

  bool IsLargeChange(const DiffRow& row) const {
    if (IsRepeatable(diff_.metric)) return true;
    const double change = std::abs(row.change.value_or(1));
    if (MayBeSamplingError(row)) return false;
    if (row.function != kNoFunction && row.costs[kBase].calls != row.costs[kNew].calls &&
        std::abs(TotalChange(row, Metric::kCalls).value_or(1)) >= change / 2) {
      return change >= kLeastChangeWithCalls;
    }
    const auto whole = static_cast<double>(diff_.Value(diff_.whole, kBase));
    if (std::abs(diff_.Delta(row)) < kLeastUntestedShare * whole) return false;
    const auto stands_out = [&](double usual) {
      const double factor = (1 + *row.change) / usual;
      return factor >= kLeastUntestedFactor || factor <= 1 / kLeastUntestedFactor;
    };
    return !row.change || (stands_out(1) && (row.function == kNoFunction || stands_out(drift_)));
  }

  const DiffOptions& options_;
  const Diff& diff_;
  double drift_ = 1;
};

void DoubtWeakGate(const DiffOptions& options, Diff& diff) {
  if (!options.fail_over) return;
  if (!diff.whole.matters && !IsOfAllocations(diff.metric)) {
    diff.AddDoubt(WarningCode::kTooShort, "the runs are too short",
                  absl::StrCat("the runs take less than ", FormatDuration(options.min_ns),
                               ", so no rise can be seen: run longer, or use --metric=calls"));
  } else if (!diff.whole.significant && !IsRepeatable(diff.metric)) {
    diff.warnings.Add(WarningCode::kSingleRuns,
                      "with one run a side, noise can fail the gate or hide a rise: record five a "
                      "side, or use --metric=calls");
  }
  const auto count = std::ranges::count_if(diff.rows, &DiffRow::undecided);
  if (count == 0 && !diff.whole.undecided) return;
  const auto first = std::ranges::find_if(diff.rows, &DiffRow::undecided);
  const std::string where =
      count == 0 ? "the whole program" : diff.functions[first->function].label;
  diff.AddDoubt(
      WarningCode::kTooNoisy, "the runs are too noisy",
      absl::StrCat("the runs are too noisy to rule out a rise over the limit in ", where,
                   count > 1 ? " and " + FormatCount(count - 1, "other function") : "",
                   ": record more runs or longer ones, raise the limit, or use --metric=calls"));
}

}  // namespace

void JudgeChanges(const DiffOptions& options, const RunCosts& whole,
                  const std::vector<RunCosts>& functions, Diff& diff) {
  Judge judge(options, diff);
  diff.whole = judge.Summarize(kNoFunction, whole);
  for (FunctionId id{}; id < functions.size(); ++id) {
    diff.rows.push_back(judge.Summarize(id, functions[id]));
  }
  judge.MeasureDrift(diff.rows);
  const size_t tests = 1 + std::ranges::count_if(diff.rows, &DiffRow::matters);
  judge.Test(whole, whole, tests, diff.whole);
  // The small functions are many, and would otherwise be significant by chance.
  for (DiffRow& row : diff.rows) {
    judge.Test(functions[row.function], whole, row.matters ? tests : functions.size() + 1, row);
  }
  diff.regressed = diff.whole.regression || std::ranges::any_of(diff.rows, &DiffRow::regression);
  DoubtWeakGate(options, diff);
}

}  // namespace callspan
