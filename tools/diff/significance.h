// SPDX-License-Identifier: Apache-2.0
// Whether two sets of measurements differ by more than their noise.
#ifndef CALLSPAN_TOOLS_DIFF_SIGNIFICANCE_H_
#define CALLSPAN_TOOLS_DIFF_SIGNIFICANCE_H_

#include <cstdint>
#include <optional>
#include <vector>

namespace callspan {

// The middle value, or the mean of the middle two. There must be one.
uint64_t Median(std::vector<uint64_t> values);

// The chance that Student's t is at least this far from zero, on either side.
double StudentTail(double t, size_t degrees_of_freedom);

struct NoiseTest {
  double p_value;
  double noise;  // The standard deviation of one run, as a fraction of its value.
  // The greatest change that the values leave likely (95%, one-sided): 0.1 is 10% more.
  double most_change = 0;
};

// A two-sided t-test on logarithms, less the few values that are far too high. It takes the noise
// to be at least `least_noise`. Nothing if neither side has two values.
std::optional<NoiseTest> TestForChange(const std::vector<uint64_t>& first,
                                       const std::vector<uint64_t>& second, double least_noise);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_DIFF_SIGNIFICANCE_H_
