// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/recorded_values.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <span>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace callspan {
namespace {

using format::Unit;
using format::ValueTag;
using format::ValueType;

// More than all the arguments of one call can take.
constexpr size_t kMostValueUnits = size_t{2} * format::kMaxArguments * format::kMaxStringBytes;

Signature::Part ParsePart(absl::string_view line) {
  Signature::Part part;
  if (line.size() < sizeof(part.shape)) return part;
  part.shape = {static_cast<ValueType>(line[0]), line[1], line[2]};
  const std::vector<absl::string_view> words = absl::StrSplit(line.substr(sizeof(part.shape)), ' ');
  part.name = std::string(words[0]);
  for (const absl::string_view word : std::span(words).subspan(1)) {
    const std::pair<std::string, std::string> enumerator = absl::StrSplit(word, '=');
    if (uint64_t number = 0; absl::SimpleAtoi(enumerator.second, &number))
      part.enumerators.emplace(number, enumerator.first);
  }
  return part;
}

std::string AddressText(uint64_t address) { return absl::StrCat("0x", absl::Hex(address)); }

// The double with the float's shortest digits, so that 0.1f shows as 0.1.
double Widened(float value) {
  char text[32];
  double wide = value;
  std::from_chars(text, std::to_chars(text, std::end(text), value).ptr, wide);
  return wide;
}

CallValue FloatValue(uint64_t bits, uint32_t bytes) {
  const double value = bytes == sizeof(float)
                           ? Widened(std::bit_cast<float>(static_cast<uint32_t>(bits)))
                           : std::bit_cast<double>(bits);
  if (std::isfinite(value)) return {value};
  return {std::string(std::isnan(value) ? "nan" : value < 0 ? "-inf" : "inf")};
}

CallValue NumberValue(const Signature::Part& part, uint64_t number) {
  const bool is_signed = part.shape.type == ValueType::kSigned;
  if (is_signed) number = static_cast<uint64_t>(format::UnfoldSign(number));
  if (const auto named = part.enumerators.find(number); named != part.enumerators.end())
    return {named->second};
  if (is_signed) return {static_cast<int64_t>(number)};
  if (part.shape.type == ValueType::kUnsigned) return {number};
  if (part.shape.type == ValueType::kBool) return {number != 0};
  if (part.shape.type == ValueType::kFloat) return FloatValue(number, part.shape.bytes());
  return {AddressText(number)};
}

// After anything malformed, all values are unknown.
class ValueReader {
 public:
  explicit ValueReader(const std::vector<Unit>& units)
      : in_(units.data()), end_(units.data() + units.size()) {}

  CallValue Next(const Signature::Part& part) {
    if (in_ == end_) return {};
    uint64_t number = 0;
    if (*in_ >= format::kLastBit)
      return TakeNumber(number) ? NumberValue(part, number) : CallValue();
    switch (static_cast<ValueTag>(*in_++)) {
      case ValueTag::kUnknown:
        return {};
      case ValueTag::kUnreadable:
        if (!TakeNumber(number)) return {};
        return {"<unreadable " + AddressText(number) + ">", false, ValueNote::kUnreadable};
      case ValueTag::kString:
        return TakeString(ValueNote::kNone);
      case ValueTag::kCutString:
        return TakeString(ValueNote::kCut);
      case ValueTag::kUnterminatedString:
        return TakeString(ValueNote::kUnterminated);
      default:
        in_ = end_;
        return {};
    }
  }

 private:
  bool TakeNumber(uint64_t& number) {
    const Unit* next = format::GetNumber(in_, end_, &number);
    in_ = next != nullptr ? next : end_;
    return next != nullptr;
  }

  CallValue TakeString(ValueNote note) {
    uint64_t size = 0;
    if (!TakeNumber(size) || size > 2 * static_cast<uint64_t>(end_ - in_)) {
      in_ = end_;
      return {};
    }
    const auto* bytes = reinterpret_cast<const char*>(in_);
    in_ += (size + 1) / 2;
    std::string text;
    for (size_t i = 0; i < size; ++i) {
      const bool is_escape = bytes[i] == format::kStringEscape && i + 1 < size;
      text += is_escape ? static_cast<char>(bytes[++i] - 1) : bytes[i];
    }
    return {std::move(text), true, note};
  }

  const Unit* in_;
  const Unit* end_;
};

}  // namespace

Signature Signature::Parse(absl::string_view text) {
  Signature signature;
  const std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  signature.result = ParsePart(lines[0]);
  for (const absl::string_view line : std::span(lines).subspan(1)) {
    if (!line.empty() && signature.arguments.size() < format::kMaxArguments)
      signature.arguments.push_back(ParsePart(line));
  }
  return signature;
}

void RecordedValues::Begin(const Signature& signature) {
  signature_ = &signature;
  arguments_.clear();
  result_.clear();
}

void RecordedValues::Add(const format::LongEvent& event) {
  std::vector<Unit>& units = format::HoldsResult(event.kind) ? result_ : arguments_;
  if (event.first == 0) return units.clear();
  if (units.size() + event.first > kMostValueUnits) return;
  if (format::NumberPiece::Is(event.kind)) {
    Unit piece[2];
    units.insert(units.end(), piece,
                 piece + format::NumberPiece::Expand(event.kind, *event.operands, piece));
  } else {
    units.insert(units.end(), event.operands, event.operands + event.first);
  }
}

CallValues RecordedValues::Decode() const {
  CallValues values;
  if (!arguments_.empty()) {
    ValueReader reader(arguments_);
    for (const Signature::Part& part : signature_->arguments)
      values.arguments.push_back({part.name, reader.Next(part)});
  }
  if (!result_.empty()) values.result = ValueReader(result_).Next(signature_->result);
  return values;
}

void OpenValues::Add(size_t depth, const Signature& signature, const format::LongEvent& event) {
  if (depth >= calls_.size()) calls_.resize(depth + 1);
  for (; used_ <= depth; ++used_) calls_[used_].is_used = false;
  OpenCall& call = calls_[depth];
  if (!call.is_used) call.values.Begin(signature);
  call.is_used = true;
  call.values.Add(event);
}

}  // namespace callspan
