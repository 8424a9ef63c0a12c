// SPDX-License-Identifier: Apache-2.0
#include "tools/base/units.h"

#include <initializer_list>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "runtime/options/quantities.h"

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

std::optional<uint64_t> Parsed(decltype(options::ParseCount) parse, const std::string& text) {
  uint64_t value = 0;
  return parse({text.data(), text.size()}, &value) ? std::optional(value) : std::nullopt;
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
  return Parsed(options::ParseDuration, text);
}

std::optional<uint64_t> ParseSize(const std::string& text) {
  return Parsed(options::ParseSize, text);
}

std::optional<double> ParsePercent(const std::string& text) {
  const std::optional<uint64_t> ppm = Parsed(options::ParsePercent, text);
  return ppm ? std::optional(static_cast<double>(*ppm) / 1e6) : std::nullopt;
}

std::optional<uint64_t> ParseCount(const std::string& text) {
  return Parsed(options::ParseCount, text);
}

}  // namespace callspan
