// SPDX-License-Identifier: Apache-2.0
#include "runtime/options/quantities.h"

namespace callspan::options {
namespace {

using select::IsDigit;
using select::IsSpace;
using select::Text;
using select::ToLower;

struct Unit {
  Text names;  // Separated by spaces.
  uint64_t scale;
};

constexpr uint64_t kSecond = 1'000'000'000;
constexpr Unit kDurationUnits[] = {{"ns nsec nanosecond nanoseconds", 1},
                                   {"us usec \u00b5s \u03bcs microsecond microseconds", 1'000},
                                   {"ms msec millisecond milliseconds", 1'000'000},
                                   {"s sec secs second seconds", kSecond},
                                   {"m min mins minute minutes", 60 * kSecond},
                                   {"h hr hour hours", 3600 * kSecond}};
constexpr Unit kSizeUnits[] = {{"b byte bytes", 1},
                               {"k kb kib", uint64_t{1} << 10},
                               {"m mb mib", uint64_t{1} << 20},
                               {"g gb gib", uint64_t{1} << 30},
                               {"t tb tib", uint64_t{1} << 40}};
constexpr uint64_t kPpmInPercent = 10'000;

constexpr uint64_t kLargest = INT64_MAX;

// Adds a digit to the end of `value`. False if the result is too large.
bool AppendDigit(uint64_t base, uint64_t digit, uint64_t* value) {
  if (*value > (kLargest - digit) / base) return false;
  *value = *value * base + digit;
  return true;
}

// A decimal number, kept as digits because the runtime has no floating point.
struct Number {
  // Rounds down.
  bool Scale(uint64_t scale, uint64_t* result) const {
    const auto digit = [&](int index) { return index >= 0 && index < size ? digits[index] : 0; };
    uint64_t whole = 0;
    for (int i = 0; i < point; ++i) {
      if (!AppendDigit(10, digit(i), &whole)) return false;
    }
    uint64_t fraction = 0;
    for (int i = size - 1; i >= point; --i) fraction = (fraction + digit(i) * scale) / 10;
    if (whole > (kLargest - fraction) / scale) return false;
    *result = whole * scale + fraction;
    return true;
  }

  bool IsZeroFrom(int index) const {
    for (int i = index < 0 ? 0 : index; i < size; ++i) {
      if (digits[i] != 0) return false;
    }
    return true;
  }

  uint8_t digits[64] = {};
  int size = 0;
  int point = 0;  // The number of digits before the point; an exponent may move it outside them.
};

// Reads numbers and units from the front of a text, and skips the spaces around them.
class Scanner {
 public:
  explicit Scanner(Text text) : rest_(text.Trimmed()) { Accept("+"); }

  bool at_end() const { return rest_.empty(); }

  bool Accept(Text word) {
    if (!rest_.First(word.size).EqualsAnyCase(word)) return false;
    rest_ = rest_.From(word.size).Trimmed();
    return true;
  }

  // `separators` may stand between the groups of three digits in 1,000,000.
  bool TakeNumber(Text separators, Number* number) {
    *number = {};
    const size_t leading = TakeDigits(number);
    if (leading >= 1 && leading <= 3 && number->digits[0] != 0) {
      while (separators.Contains(rest_[0]) && rest_.From(1).Span(IsDigit) == 3) {
        rest_ = rest_.From(1);
        TakeDigits(number);
      }
    }
    number->point = number->size;
    if (rest_[0] == '.') {
      rest_ = rest_.From(1);
      TakeDigits(number);
    }
    TakeExponent(number);
    rest_ = rest_.Trimmed();
    return number->size > 0 && !IsDigit(rest_[0]);
  }

  // Takes all up to the next number. Zero if that names no unit.
  template <size_t kCount>
  uint64_t TakeUnit(const Unit (&units)[kCount]) {
    char letters[16];
    size_t size = 0;
    for (; !at_end() && !IsDigit(rest_[0]) && rest_[0] != '.'; rest_ = rest_.From(1)) {
      if (size == sizeof(letters)) return 0;
      if (!IsSpace(rest_[0])) letters[size++] = rest_[0];
    }
    for (const Unit& unit : units) {
      for (Text names = unit.names; !names.empty(); names = names.From(names.Find(' ') + 1)) {
        if (names.First(names.Find(' ')).EqualsAnyCase({letters, size})) return unit.scale;
      }
    }
    return 0;
  }

  // 0x1000, if that is all the rest.
  bool TakeHexadecimal(uint64_t* result) {
    if (rest_.size < 3 || !rest_.First(2).EqualsAnyCase("0x")) return false;
    uint64_t value = 0;
    for (const char c : rest_.From(2)) {
      const size_t digit = Text("0123456789abcdef").Find(ToLower(c));
      if (digit == 16 || !AppendDigit(16, digit, &value)) return false;
    }
    *result = value;
    return true;
  }

 private:
  // Digits that do not fit stay unread, which fails the number.
  size_t TakeDigits(Number* number) {
    size_t count = 0;
    while (IsDigit(rest_[count]) && number->size < int{sizeof(number->digits)}) {
      number->digits[number->size++] = rest_[count++] - '0';
    }
    rest_ = rest_.From(count);
    return count;
  }

  void TakeExponent(Number* number) {
    const Text after = rest_.From(Text("+-").Contains(rest_[1]) ? 2 : 1);
    const Text digits = after.First(after.Span(IsDigit));
    if (ToLower(rest_[0]) != 'e' || digits.empty() || digits.size > 3) return;
    int exponent = 0;
    for (const char digit : digits) exponent = exponent * 10 + (digit - '0');
    number->point += rest_[1] == '-' ? -exponent : exponent;
    rest_ = after.From(digits.size);
  }

  Text rest_;
};

// Where a value may have a fraction, 1,500 could mean 1.5, so only a space groups its digits.
constexpr Text kSpace = " ";
constexpr Text kSpaceOrComma = " ,";

}  // namespace

bool ParseDuration(Text text, uint64_t* ns) {
  Scanner scanner(text);
  if (scanner.Accept("inf")) {
    if (scanner.at_end()) *ns = kLargest;
    return scanner.at_end();
  }
  uint64_t sum = 0;
  for (bool first = true; first || !scanner.at_end(); first = false) {
    Number number;
    if (!scanner.TakeNumber(kSpace, &number)) return false;
    if (first && scanner.at_end() && number.IsZeroFrom(0)) break;
    const uint64_t scale = scanner.TakeUnit(kDurationUnits);
    uint64_t term = 0;
    if (scale == 0 || !number.Scale(scale, &term) || term > kLargest - sum) return false;
    sum += term;
  }
  *ns = sum;
  return true;
}

bool ParseSize(Text text, uint64_t* bytes) {
  Scanner scanner(text);
  if (ParseCount(text, bytes) || scanner.TakeHexadecimal(bytes)) return true;
  Number number;
  if (!scanner.TakeNumber(kSpace, &number)) return false;
  const uint64_t scale = scanner.at_end() ? 1 : scanner.TakeUnit(kSizeUnits);
  return scale != 0 && scanner.at_end() && number.Scale(scale, bytes);
}

bool ParsePercent(Text text, uint64_t* ppm) {
  Scanner scanner(text);
  Number number;
  if (!scanner.TakeNumber(kSpace, &number)) return false;
  scanner.Accept("%");
  return scanner.at_end() && number.Scale(kPpmInPercent, ppm);
}

bool ParseCount(Text text, uint64_t* count) {
  Scanner scanner(text);
  Number number;
  // 1.000 is a thousand to some and one to others.
  return scanner.TakeNumber(kSpaceOrComma, &number) && scanner.at_end() &&
         number.point >= number.size && number.Scale(1, count);
}

}  // namespace callspan::options
