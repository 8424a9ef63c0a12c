// SPDX-License-Identifier: Apache-2.0
// The arguments and results of calls: how a function's are described, and how they are stored.
//
// A signature is a text with one line for the result, then one for each argument:
//
//   TYPE BYTES PLACE NAME, without spaces; then " ENUMERATOR=NUMBER" for each of an enum's
//
// so `int f(const char* key, const long& size)` is "i4-\ns8-key\ni8&size\n".
#ifndef CALLSPAN_RUNTIME_FORMAT_VALUES_H_
#define CALLSPAN_RUNTIME_FORMAT_VALUES_H_

#include <stdint.h>

#include "runtime/format/records.h"
#include "runtime/format/timeline.h"

namespace callspan::format {

inline constexpr uint32_t kMaxArguments = 16;
inline constexpr uint32_t kMaxStringBytes = 256;

enum class ValueType : char {
  kNone = 'v',    // The result of a void function.
  kOpaque = '?',  // Of a type that is not recorded.
  kBool = 'b',
  kSigned = 'i',
  kUnsigned = 'u',
  kFloat = 'f',  // Of 4 or 8 bytes.
  kPointer = 'p',
  kCString = 's',
  kCharsThenSize = 'c',  // Two words: libstdc++'s string, and libc++'s string_view.
  kSizeThenChars = 'z',  // libstdc++'s string_view.
  kLibcxxString = 'l',   // Always by reference.
};

constexpr bool IsString(ValueType type) {
  return type == ValueType::kCString || type == ValueType::kCharsThenSize ||
         type == ValueType::kSizeThenChars || type == ValueType::kLibcxxString;
}

inline constexpr char kByValue = '-';
inline constexpr char kByReference = '&';

// The first three characters of a signature's line.
struct ValueShape {
  ValueType type;
  char size;  // A digit: the bytes of a number.
  char place;

  constexpr uint32_t bytes() const { return static_cast<uint32_t>(size - '0'); }
  // The machine words in which a probe hands it over.
  constexpr uint32_t words() const {
    if (type == ValueType::kNone || type == ValueType::kOpaque) return 0;
    const bool is_pair = type == ValueType::kCharsThenSize || type == ValueType::kSizeThenChars;
    return is_pair && place == kByValue ? 2 : 1;
  }
};
static_assert(sizeof(ValueShape) == 3);

// Strings: the signature. Written before the function's first value.
struct SignatureRecord {
  static constexpr RecordKind kKind = RecordKind::kSignature;
  RecordHeader header;
  uint32_t function;
  uint32_t reserved;
};
static_assert(sizeof(SignatureRecord) == 16);

// The operands of EventKind::kArguments and kResult are values, in the order of the signature. They
// belong to the innermost open call, and a value may take several events. A value is a number
// (with its sign in the lowest bit if it is kSigned), or starts with one of these.
// An event without operands withdraws the values of its kind that came before.
enum class ValueTag : Unit {
  kUnknown = 1,
  kUnreadable = 2,  // A number follows: the address.
  // A text follows, in which kStringEscape and B stand for the byte B - 1.
  kString = 3,
  kCutString = 4,           // Longer than kMaxStringBytes.
  kUnterminatedString = 5,  // It runs into memory that cannot be read.
};

// Keeps NULs, and so zero units, out of the timeline.
inline constexpr char kStringEscape = 1;

// A fast path stores a number in pieces, low bits first. Each is a whole event of eight bytes,
// which one instruction can write, so a signal handler may come between any two. The kinds with the
// top bit are for these: such a kind holds the low 13 of the piece's bits, and its one operand the
// rest.
struct NumberPiece {
  static constexpr uint32_t kBits = 2 * kNumberBits;
  static constexpr uint32_t kBitsInKind = 13;
  static constexpr Unit kMark = 0x8000;
  static constexpr Unit kOfResult = 0x4000;
  static constexpr Unit kHasMore = 0x2000;

  static constexpr bool Is(EventKind kind) { return (static_cast<Unit>(kind) & kMark) != 0; }

  // The event for the lowest bits of `number`. `list` is kArguments or kResult.
  static constexpr uint64_t Event(EventKind list, uint64_t number) {
    const uint64_t kind = kMark | (list == EventKind::kResult ? kOfResult : 0) |
                          (number >> kBits != 0 ? kHasMore : 0) | (number & (kHasMore - 1));
    const uint64_t operand = static_cast<Unit>(kMark | number >> kBitsInKind);
    return kEscape | kind << 16 | uint64_t{kLastBit | 1} << 32 | operand << 48;
  }

  // Writes the units of a number that the event stands for, and returns their count.
  static constexpr uint32_t Expand(EventKind kind, Unit operand, Unit* out) {
    const auto head = static_cast<Unit>(kind);
    const uint32_t bits = (head & (kHasMore - 1U)) | (operand & (kMark - 1U)) << kBitsInKind;
    if ((head & kHasMore) == 0) return static_cast<uint32_t>(PutNumber(out, bits) - out);
    out[0] = kMoreBit | (bits & (kLastBit - 1));
    out[1] = kMoreBit | bits >> kNumberBits;
    return 2;
  }
};

constexpr bool HoldsResult(EventKind kind) {
  return NumberPiece::Is(kind) ? (static_cast<Unit>(kind) & NumberPiece::kOfResult) != 0
                               : kind == EventKind::kResult;
}

constexpr bool HoldsValues(EventKind kind) {
  return NumberPiece::Is(kind) || kind == EventKind::kArguments || kind == EventKind::kResult;
}

constexpr uint64_t FoldSign(int64_t value) {
  return static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63);
}
constexpr int64_t UnfoldSign(uint64_t number) {
  return static_cast<int64_t>(number >> 1 ^ (0 - (number & 1)));
}

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_VALUES_H_
