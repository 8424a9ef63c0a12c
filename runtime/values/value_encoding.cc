// SPDX-License-Identifier: Apache-2.0
#include "runtime/values/value_encoding.h"

#include "runtime/os/arch.h"
#include "runtime/values/program_memory.h"

namespace callspan::runtime {
namespace {

using format::kMaxStringBytes;
using format::Unit;
using format::ValueShape;
using format::ValueTag;
using format::ValueType;

Unit* PutUnreadable(Unit* out, uintptr_t address) {
  *out++ = static_cast<Unit>(ValueTag::kUnreadable);
  return format::PutNumber(out, address);
}

Unit* PutString(Unit* out, ValueTag tag, const uint8_t* bytes, size_t size) {
  size_t stored = size;
  for (size_t i = 0; i < size; ++i) stored += bytes[i] <= format::kStringEscape ? 1 : 0;
  *out++ = static_cast<Unit>(tag);
  out = format::PutNumber(out, stored);
  auto* text = reinterpret_cast<uint8_t*>(out);
  for (size_t i = 0; i < size; ++i) {
    const bool is_escaped = bytes[i] <= format::kStringEscape;
    if (is_escaped) *text++ = format::kStringEscape;
    *text++ = bytes[i] + (is_escaped ? 1 : 0);
  }
  if (stored % 2 != 0) *text = 0;
  return out + (stored + 1) / 2;
}

// `size` is the string's own, or else it ends at a NUL.
Unit* PutChars(Unit* out, int tid, uintptr_t address, const uint64_t* size) {
  // One more than is kept, which tells whether there are more.
  uint8_t bytes[kMaxStringBytes + 1];
  const size_t wanted = size != nullptr ? Min<uint64_t>(*size, sizeof(bytes)) : sizeof(bytes);
  const size_t copied = wanted == 0 ? 0 : CopyFromProgram(tid, address, bytes, wanted);
  if (copied == 0 && wanted != 0) return PutUnreadable(out, address);
  size_t length = size != nullptr ? copied : 0;
  while (length < copied && bytes[length] != 0) ++length;
  if (length <= kMaxStringBytes) {
    const bool is_whole = length < copied || copied == wanted;
    return PutString(out, is_whole ? ValueTag::kString : ValueTag::kUnterminatedString, bytes,
                     length);
  }
  // Not inside a UTF-8 character.
  length = kMaxStringBytes;
  while (length > kMaxStringBytes - 3 && (bytes[length] & 0xc0) == 0x80) --length;
  return PutString(out, ValueTag::kCutString, bytes, length);
}

// libc++ keeps a short string in the object, after a byte with twice its size. A long one has an
// odd capacity, its size and its address.
Unit* PutLibcxxString(Unit* out, int tid, const uint64_t (&object)[3]) {
  if ((object[0] & 1) != 0) return PutChars(out, tid, object[2], &object[1]);
  const auto* bytes = reinterpret_cast<const uint8_t*>(object);
  return PutString(out, ValueTag::kString, bytes + 1,
                   Min<size_t>(bytes[0] / 2, sizeof(object) - 1));
}

size_t BytesBehindReference(ValueShape shape) {
  if (shape.type == ValueType::kLibcxxString) return 3 * sizeof(uint64_t);
  shape.place = format::kByValue;
  return shape.words() == 2 ? 2 * sizeof(uint64_t) : Min<size_t>(shape.bytes(), sizeof(uint64_t));
}

}  // namespace

Unit* PutValue(Unit* out, int tid, ValueShape shape, uint64_t first, uint64_t second) {
  if (first == abi::kUnknownWord || second == abi::kUnknownWord) {
    *out = static_cast<Unit>(ValueTag::kUnknown);
    return out + 1;
  }
  uint64_t words[3] = {first, second, 0};
  if (shape.place == format::kByReference) {
    const size_t size = BytesBehindReference(shape);
    if (CopyFromProgram(tid, first, words, size) != size) return PutUnreadable(out, first);
  }
  switch (shape.type) {
    case ValueType::kCString:
      return words[0] == 0 ? format::PutNumber(out, 0) : PutChars(out, tid, words[0], nullptr);
    case ValueType::kCharsThenSize:
      return PutChars(out, tid, words[0], &words[1]);
    case ValueType::kSizeThenChars:
      return PutChars(out, tid, words[1], &words[0]);
    case ValueType::kLibcxxString:
      return PutLibcxxString(out, tid, words);
    default:
      return format::PutNumber(out, NumberInWord(shape, words[0]));
  }
}

}  // namespace callspan::runtime
