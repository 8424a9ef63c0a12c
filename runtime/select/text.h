// SPDX-License-Identifier: Apache-2.0
// Text without a C++ library.
#ifndef CALLSPAN_RUNTIME_SELECT_TEXT_H_
#define CALLSPAN_RUNTIME_SELECT_TEXT_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::select {

constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool IsWordChar(char c) {
  return IsDigit(c) || (ToLower(c) >= 'a' && ToLower(c) <= 'z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

// A view of characters, not NUL-terminated.
struct Text {
  const char* data = "";
  size_t size = 0;

  constexpr Text() = default;
  constexpr Text(const char* start, size_t length) : data(start), size(length) {}
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr Text(const char* string)
      : data(string == nullptr ? "" : string), size(__builtin_strlen(data)) {}

  const char* begin() const { return data; }
  const char* end() const { return data + size; }
  bool empty() const { return size == 0; }
  // NUL outside the text, so that scanners need no bounds checks.
  char operator[](size_t index) const { return index < size ? data[index] : '\0'; }
  char back() const { return (*this)[size - 1]; }
  Text First(size_t count) const { return {data, count < size ? count : size}; }
  Text From(size_t index) const {
    return index < size ? Text(data + index, size - index) : Text(end(), 0);
  }

  friend bool operator==(Text a, Text b) {
    return a.size == b.size && a[0] == b[0] && __builtin_memcmp(a.data, b.data, a.size) == 0;
  }
  bool StartsWith(Text prefix) const { return First(prefix.size) == prefix; }
  bool EndsWith(Text suffix) const {
    return size >= suffix.size && From(size - suffix.size) == suffix;
  }
  bool EqualsAnyCase(Text other) const {
    for (size_t i = 0; i < size; ++i) {
      if (ToLower(data[i]) != ToLower(other[i])) return false;
    }
    return size == other.size;
  }

  // The index of the first `c`, or the size.
  size_t Find(char c) const {
    size_t index = 0;
    while (index < size && data[index] != c) ++index;
    return index;
  }
  bool Contains(char c) const { return Find(c) < size; }
  // The number of leading characters that pass the test.
  size_t Span(bool (*test)(char)) const {
    size_t count = 0;
    while (count < size && test(data[count])) ++count;
    return count;
  }
  Text Trimmed() const {
    Text text = From(Span(IsSpace));
    while (IsSpace(text.back())) --text.size;
    return text;
  }
};

// Marks text from the user, which a message shows in quotes and cuts if it is long.
struct Quoted {
  Text text;
};

// One line for the user, without a prefix or a newline.
class Message {
 public:
  Message& operator<<(Text text);
  Message& operator<<(Quoted quoted);
  Message& Number(uint64_t number);

  bool empty() const { return size_ == 0; }
  const char* c_str() const { return text_; }

 private:
  char text_[640] = {};
  size_t size_ = 0;
};

}  // namespace callspan::select

#endif  // CALLSPAN_RUNTIME_SELECT_TEXT_H_
