// SPDX-License-Identifier: Apache-2.0
// A buffer in front of a stream, for output that is made a few bytes at a time.
#ifndef CALLSPAN_TOOLS_EXPORT_BYTE_SINK_H_
#define CALLSPAN_TOOLS_EXPORT_BYTE_SINK_H_

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#include "absl/strings/string_view.h"

namespace callspan::exports {

inline constexpr size_t kMaxDigits = 20;

// These write at `out`, and return the end of what they wrote.
inline char* Put(char* out, absl::string_view text) {
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}
inline char* PutNumber(char* out, uint64_t number) {
  return std::to_chars(out, out + kMaxDigits, number).ptr;
}

class ByteSink {
 public:
  // Without a stream, it only counts.
  explicit ByteSink(std::FILE* stream) : stream_(stream) {}
  ByteSink(const ByteSink&) = delete;
  ~ByteSink() { Flush(); }

  // Returns room for `size` bytes. Commit takes the end of those that were used.
  char* Reserve(size_t size) {
    if (size > static_cast<size_t>(end_ - next_)) MakeRoom(size);
    return next_;
  }
  void Commit(char* end) { next_ = end; }

  void Append(absl::string_view text) {
    if (!text.empty()) Commit(Put(Reserve(text.size()), text));
  }
  void AppendNumber(uint64_t number) { Commit(PutNumber(Reserve(kMaxDigits), number)); }

  uint64_t size() const { return flushed_ + (next_ - buffer_.data()); }
  bool failed() const { return failed_; }

 private:
  void Flush();
  void MakeRoom(size_t size);

  std::FILE* stream_;
  std::vector<char> buffer_;
  char* next_ = nullptr;
  char* end_ = nullptr;
  uint64_t flushed_ = 0;
  bool failed_ = false;
};

}  // namespace callspan::exports

#endif  // CALLSPAN_TOOLS_EXPORT_BYTE_SINK_H_
