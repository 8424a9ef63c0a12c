// SPDX-License-Identifier: Apache-2.0
#include "tools/analysis/significance.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace callspan {
namespace {

struct Moments {
  double count;
  double mean;
  double squares;  // The sum of the squared distances from the mean.
};

Moments MomentsOfLogarithms(const std::vector<uint64_t>& values) {
  Moments moments = {};
  for (const uint64_t value : values) {
    const double logarithm = std::log1p(static_cast<double>(value));
    const double distance = logarithm - moments.mean;
    moments.mean += distance / ++moments.count;
    moments.squares += distance * (logarithm - moments.mean);
  }
  return moments;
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
  const size_t freedom = first.size() + second.size() - 2;
  if (freedom == 0) return std::nullopt;
  const Moments a = MomentsOfLogarithms(first);
  const Moments b = MomentsOfLogarithms(second);
  const double noise =
      std::max(least_noise, std::sqrt((a.squares + b.squares) / static_cast<double>(freedom)));
  if (noise == 0) return NoiseTest{a.mean == b.mean ? 1.0 : 0.0, 0};
  const double t = (b.mean - a.mean) / (noise * std::sqrt(1 / a.count + 1 / b.count));
  return NoiseTest{StudentTail(t, freedom), noise};
}

}  // namespace callspan
