// SPDX-License-Identifier: Apache-2.0
#include "tools/diff/significance.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace callspan {
namespace {

// A run that is this many standard deviations above the rest of its side was disturbed. Noise alone
// so rarely gets there that leaving such runs out hardly adds to the false alarms.
constexpr double kOutlierDeviations = 7;

using Values = std::span<const double>;

std::vector<double> SortedLogarithms(const std::vector<uint64_t>& values) {
  std::vector<double> logarithms;
  logarithms.reserve(values.size());
  for (const uint64_t value : values) logarithms.push_back(std::log1p(static_cast<double>(value)));
  std::ranges::sort(logarithms);
  return logarithms;
}

// Taken from the first value, so that it is exact when all are equal.
double Mean(Values values) {
  double sum = 0;
  for (const double value : values) sum += value - values[0];
  return values[0] + sum / static_cast<double>(values.size());
}

double PooledDeviation(Values first, Values second, double least) {
  double squares = 0;
  for (const Values side : {first, second}) {
    const double mean = Mean(side);
    for (const double value : side) squares += (value - mean) * (value - mean);
  }
  return std::max(least,
                  std::sqrt(squares / static_cast<double>(first.size() + second.size() - 2)));
}

// All but the slowest fifth, or the slowest of four.
Values SurelyUndisturbed(Values sorted) {
  return sorted.first(sorted.size() - (sorted.size() + 1) / 5);
}

Values WithoutOutliers(Values sorted, double deviation) {
  const Values sure = SurelyUndisturbed(sorted);
  const double limit = std::max(sure.back(), Mean(sure) + kOutlierDeviations * deviation);
  return {sorted.begin(), std::ranges::upper_bound(sorted, limit)};
}

// The t that is exceeded, upwards, one time in twenty.
double UpperQuantile(size_t degrees_of_freedom) {
  constexpr double kBothTails = 0.1;
  double low = 0;
  double high = 8;
  while (high - low > 0.001) {
    const double middle = std::midpoint(low, high);
    (StudentTail(middle, degrees_of_freedom) > kBothTails ? low : high) = middle;
  }
  return high;
}

}  // namespace

uint64_t Median(std::vector<uint64_t> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

// For whole degrees of freedom, the distribution is a finite series in the powers of a cosine.
double StudentTail(double t, size_t degrees_of_freedom) {
  const double angle = std::atan(std::abs(t) / std::sqrt(static_cast<double>(degrees_of_freedom)));
  const double cosine = std::cos(angle);
  const bool odd = degrees_of_freedom % 2 == 1;
  double series = 0;
  double term = odd ? cosine : 1;
  for (size_t power = odd ? 1 : 0; power + 2 <= degrees_of_freedom; power += 2) {
    series += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  series *= std::sin(angle);
  return std::max(0.0, 1 - (odd ? (angle + series) * 2 / std::numbers::pi : series));
}

std::optional<NoiseTest> TestForChange(const std::vector<uint64_t>& first,
                                       const std::vector<uint64_t>& second, double least_noise) {
  if (first.size() + second.size() <= 2) return std::nullopt;
  const std::vector<double> all_a = SortedLogarithms(first);
  const std::vector<double> all_b = SortedLogarithms(second);
  const double usual_noise =
      PooledDeviation(SurelyUndisturbed(all_a), SurelyUndisturbed(all_b), least_noise);
  const Values a = WithoutOutliers(all_a, usual_noise);
  const Values b = WithoutOutliers(all_b, usual_noise);
  const double noise = PooledDeviation(a, b, least_noise);
  const double difference = Mean(b) - Mean(a);
  if (noise == 0) return NoiseTest{difference == 0 ? 1.0 : 0.0, 0, std::expm1(difference)};
  const double error =
      noise * std::sqrt(1 / static_cast<double>(a.size()) + 1 / static_cast<double>(b.size()));
  const size_t freedom = a.size() + b.size() - 2;
  return NoiseTest{StudentTail(difference / error, freedom), noise,
                   std::expm1(difference + UpperQuantile(freedom) * error)};
}

}  // namespace callspan
