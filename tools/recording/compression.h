// SPDX-License-Identifier: Apache-2.0
// The zstd frames of compressed chunks and of packed timelines.
#ifndef CALLSPAN_TOOLS_RECORDING_COMPRESSION_H_
#define CALLSPAN_TOOLS_RECORDING_COMPRESSION_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "absl/strings/string_view.h"
#include "tools/recording/event_streams.h"

struct ZSTD_CCtx_s;

namespace callspan {

class Compressor {
 public:
  Compressor();

  // These add frames to `out`, and return false if memory ran out.
  bool AppendBytes(absl::string_view bytes, std::string& out);
  bool AppendEvents(const EventStreams& streams, std::string& out);

 private:
  using Context = std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)>;

  static Context NewContext(int level);

  Context for_bytes_;
  Context for_repeats_;
  Context for_noise_;
  Context for_little_;
};

// These return false unless the frames fill `out` exactly.
bool DecompressBytes(absl::string_view frame, std::span<char> out);
bool DecompressEvents(absl::string_view frames, const format::EventSummary& summary,
                      std::span<format::Unit> out);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_COMPRESSION_H_
