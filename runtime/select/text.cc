// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/text.h"

namespace callspan::select {

Message& Message::operator<<(Text text) {
  for (const char c : text) {
    if (size_ + 1 == sizeof(text_)) break;
    text_[size_++] = static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return *this;
}

Message& Message::operator<<(Quoted quoted) {
  constexpr size_t kLongest = 200;
  return *this << "'" << quoted.text.First(kLongest)
               << (quoted.text.size > kLongest ? "...'" : "'");
}

Message& Message::Number(uint64_t number) {
  if (number >= 10) Number(number / 10);
  const char digit = static_cast<char>('0' + number % 10);
  return *this << Text(&digit, 1);
}

}  // namespace callspan::select
