// SPDX-License-Identifier: Apache-2.0
// Building and printing text without stdio.
#ifndef CALLSPAN_RUNTIME_OS_TEXT_H_
#define CALLSPAN_RUNTIME_OS_TEXT_H_

#include <stddef.h>
#include <stdint.h>
#include <sys/uio.h>

#include <initializer_list>

namespace callspan::runtime {

// Text of at most kCapacity - 1 bytes; what does not fit is cut off.
template <size_t kCapacity>
class TextBuffer {
 public:
  TextBuffer& Add(char c) {
    if (size_ + 1 < kCapacity) {
      text_[size_++] = c;
      text_[size_] = '\0';
    }
    return *this;
  }

  TextBuffer& Add(const char* text, size_t size = SIZE_MAX) {
    for (size_t i = 0; i < size && text[i] != '\0'; ++i) Add(text[i]);
    return *this;
  }

  TextBuffer& AddNumber(uint64_t value) {
    uint64_t scale = 1;
    while (value / scale >= 10) scale *= 10;
    for (; scale != 0; scale /= 10) Add(static_cast<char>('0' + value / scale % 10));
    return *this;
  }

  TextBuffer& Truncate(size_t size) {
    size_ = size;
    text_[size_] = '\0';
    return *this;
  }

  const char* c_str() const { return text_; }
  size_t size() const { return size_; }
  bool full() const { return size_ + 1 == kCapacity; }

 private:
  size_t size_ = 0;
  char text_[kCapacity] = {};
};

// Reads the digits at *text, after any blanks, and moves past them.
uint64_t TakeNumber(const char** text);

// The value of `name` in an environment, or null.
const char* FindVariable(char* const* environment, const char* name);

struct FileIdentity;

// Takes a line that has no newline, and whose first piece is the prefix.
using LineSink = void(iovec* pieces, size_t count);

// While descriptor 2 is not `file`, it may hold the program's data, and lines go to `elsewhere`.
void SetStandardError(const FileIdentity& file, LineSink* elsewhere);

// Prints "callspan: ", at most eight parts and a newline on stderr. Raises no signal.
void Say(std::initializer_list<const char*> parts);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_TEXT_H_
