// SPDX-License-Identifier: Apache-2.0
#include "tools/export/byte_sink.h"

#include <algorithm>

namespace callspan::exports {
namespace {

// Few system calls, yet within the second-level cache.
constexpr size_t kBufferBytes = size_t{256} << 10;

}  // namespace

void ByteSink::Flush() {
  const size_t size = next_ - buffer_.data();
  if (stream_ != nullptr && size != 0 && !failed_) {
    failed_ = std::fwrite(buffer_.data(), 1, size, stream_) != size;
  }
  flushed_ += size;
  next_ = buffer_.data();
}

void ByteSink::MakeRoom(size_t size) {
  Flush();
  buffer_.resize(std::max({buffer_.size(), size, kBufferBytes}));
  next_ = buffer_.data();
  end_ = next_ + buffer_.size();
}

}  // namespace callspan::exports
