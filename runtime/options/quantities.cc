// SPDX-License-Identifier: Apache-2.0
#include "runtime/options/quantities.h"

namespace callspan::options {
namespace {

using select::IsDigit;
using select::Text;

struct Unit {
  Text names;  // Separated by spaces.
  uint64_t scale;
};

constexpr uint64_t kSecond = 1'000'000'000;
constexpr Unit kDurationUnits[] = {{"ns nsec", 1},
                                   {"us usec \u00b5s \u03bcs", 1'000},
                                   {"ms msec", 1'000'000},
                                   {"s sec secs second seconds", kSecond},
                                   {"m min mins minute minutes", 60 * kSecond},
                                   {"h hour hours", 3600 * kSecond}};
constexpr Unit kSizeUnits[] = {{"b bytes", 1},
                               {"k kb kib", uint64_t{1} << 10},
                               {"m mb mib", uint64_t{1} << 20},
                               {"g gb gib", uint64_t{1} << 30},
                               {"t tb tib", uint64_t{1} << 40}};
constexpr Unit kPercentUnits[] = {{"%", 10'000}};

struct Number {
  Text whole;
  Text fraction;
  Text unit;
};

Number Split(Text text) {
  Number number;
  text = text.Trimmed();
  if (text[0] == '+') text = text.From(1);
  number.whole = text.First(text.Span(IsDigit));
  text = text.From(number.whole.size);
  if (text[0] == '.') {
    number.fraction = text.From(1).First(text.From(1).Span(IsDigit));
    text = text.From(1 + number.fraction.size);
  }
  number.unit = text.Trimmed();
  return number;
}

// Rounds down.
bool Scale(const Number& number, uint64_t scale, uint64_t* result) {
  if (number.whole.empty() && number.fraction.empty()) return false;
  uint64_t value = 0;
  for (const char digit : number.whole) {
    if (__builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, digit - '0', &value))
      return false;
  }
  uint64_t fraction = 0;
  for (size_t i = number.fraction.size; i > 0; --i) {
    fraction = (fraction + (number.fraction[i - 1] - '0') * scale) / 10;
  }
  if (__builtin_mul_overflow(value, scale, &value) || value > INT64_MAX - fraction) return false;
  *result = value + fraction;
  return true;
}

template <size_t kCount>
bool ParseWithUnit(Text text, const Unit (&units)[kCount], uint64_t* result) {
  const Number number = Split(text);
  if (number.unit.empty()) {
    uint64_t value = 0;
    if (!Scale(number, kSecond, &value) || value != 0) return false;
    *result = 0;
    return true;
  }
  for (const Unit& unit : units) {
    for (Text names = unit.names; !names.empty(); names = names.From(names.Find(' ') + 1)) {
      if (names.First(names.Find(' ')).EqualsAnyCase(number.unit))
        return Scale(number, unit.scale, result);
    }
  }
  return false;
}

}  // namespace

bool ParseDuration(Text text, uint64_t* ns) { return ParseWithUnit(text, kDurationUnits, ns); }

bool ParseSize(Text text, uint64_t* bytes) {
  return ParseCount(text, bytes) || ParseWithUnit(text, kSizeUnits, bytes);
}

bool ParsePercent(Text text, uint64_t* ppm) { return ParseWithUnit(text, kPercentUnits, ppm); }

bool ParseCount(Text text, uint64_t* count) {
  const Number number = Split(text);
  return number.unit.empty() && number.fraction.empty() && Scale(number, 1, count);
}

}  // namespace callspan::options
