// SPDX-License-Identifier: Apache-2.0
#include "tools/base/units.h"

#include <cmath>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"

namespace callspan {
namespace {

std::string FormatScaled(uint64_t amount, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  if (amount < 1000) return absl::StrCat(amount, " ", *unit);
  auto value = static_cast<double>(amount);
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  const int decimals = static_cast<int>(value < 9.995) + static_cast<int>(value < 99.95);
  return absl::StrFormat("%.*f %s", decimals, value, *unit);
}

std::string Normalized(const std::string& text) {
  return absl::AsciiStrToLower(
      absl::StrReplaceAll(absl::StripAsciiWhitespace(text), {{" ", ""}, {"µ", "u"}}));
}

std::optional<double> ParseAmount(absl::string_view text) {
  double value = 0;
  if (!absl::SimpleAtod(text, &value) || !std::isfinite(value) || value < 0) return std::nullopt;
  return value;
}

}  // namespace

std::string FormatDuration(uint64_t ns) { return FormatScaled(ns, 1000, {"ns", "us", "ms", "s"}); }

std::string FormatBytes(uint64_t bytes) {
  return FormatScaled(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string FormatCount(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string FormatCount(uint64_t count, const std::string& singular, const std::string& plural) {
  if (count == 1) return "1 " + singular;
  return FormatCount(count) + " " + (plural.empty() ? singular + "s" : plural);
}

std::string FormatPercent(double fraction) { return absl::StrFormat("%.1f%%", 100 * fraction); }

std::optional<uint64_t> ParseDuration(const std::string& text) {
  absl::Duration duration;
  if (!absl::ParseDuration(Normalized(text), &duration) || duration < absl::ZeroDuration()) {
    return std::nullopt;
  }
  return absl::ToInt64Nanoseconds(duration);
}

std::optional<uint64_t> ParseSize(const std::string& text) {
  const std::string normalized = Normalized(text);
  absl::string_view rest = normalized;
  if (!absl::ConsumeSuffix(&rest, "ib")) absl::ConsumeSuffix(&rest, "b");
  int exponent = 0;
  if (const size_t unit = absl::string_view("kmgt").find(rest.empty() ? '0' : rest.back());
      unit != absl::string_view::npos) {
    exponent = 10 * static_cast<int>(unit + 1);
    rest.remove_suffix(1);
  }
  const std::optional<double> amount = ParseAmount(rest);
  if (!amount || std::ldexp(*amount, exponent) >= 0x1p63) return std::nullopt;
  return static_cast<uint64_t>(std::ldexp(*amount, exponent));
}

std::optional<double> ParsePercent(const std::string& text) {
  const std::optional<double> percent = ParseAmount(absl::StripSuffix(Normalized(text), "%"));
  if (!percent) return std::nullopt;
  return *percent / 100;
}

std::optional<uint64_t> ParseCount(const std::string& text) {
  uint64_t count = 0;
  const std::string typed = Normalized(text);
  if (!absl::SimpleAtoi(absl::StrReplaceAll(typed, {{",", ""}}), &count)) return std::nullopt;
  // "1,2" is a list or a decimal fraction, not twelve.
  if (typed.find(',') != std::string::npos && typed != FormatCount(count)) return std::nullopt;
  return count;
}

}  // namespace callspan
