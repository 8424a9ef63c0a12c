// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/compression.h"

// For ZSTD_c_literalCompressionMode. A library that refuses it still writes valid frames.
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

namespace callspan {
namespace {

template <typename Element>
bool AppendFrame(ZSTD_CCtx* context, std::span<const Element> elements, std::string& out) {
  const size_t start = out.size();
  out.resize(start + ZSTD_compressBound(elements.size_bytes()));
  const size_t size = ZSTD_compress2(context, &out[start], out.size() - start, elements.data(),
                                     elements.size_bytes());
  if (ZSTD_isError(size) != 0) return false;
  out.resize(start + size);
  return true;
}

}  // namespace

Compressor::Compressor()
    : for_bytes_(NewContext(1)),
      for_repeats_(NewContext(-1)),
      for_noise_(NewContext(ZSTD_minCLevel())),
      for_little_(NewContext(ZSTD_minCLevel())) {
  ZSTD_CCtx_setParameter(for_little_.get(), ZSTD_c_hashLog, ZSTD_HASHLOG_MIN);
  ZSTD_CCtx_setParameter(for_repeats_.get(), ZSTD_c_minMatch, 7);
  ZSTD_CCtx_setParameter(for_repeats_.get(), ZSTD_c_hashLog, 12);
  // The lowest level hardly looks for repeats. Huffman codes alone are as small, and far quicker.
  ZSTD_CCtx_setParameter(for_noise_.get(), ZSTD_c_hashLog, ZSTD_HASHLOG_MIN);
  ZSTD_CCtx_setParameter(for_noise_.get(), ZSTD_c_literalCompressionMode, ZSTD_ps_enable);
}

Compressor::Context Compressor::NewContext(int level) {
  Context context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  return context;
}

bool Compressor::AppendBytes(absl::string_view bytes, std::string& out) {
  return AppendFrame(for_bytes_.get(), std::span<const char>(bytes), out);
}

bool Compressor::AppendEvents(const EventStreams& streams, std::string& out) {
  const size_t events = streams.shape.size();
  // Making Huffman codes takes as long as coding thousands of bytes, so short streams get none.
  const auto for_deltas = [&](size_t bytes) {
    return (8 * bytes < events ? for_little_ : for_noise_).get();
  };
  // A short `rest` is mostly large deltas. A long one has values or tasks, which repeat.
  ZSTD_CCtx* const for_rest =
      2 * streams.rest.size() < events ? for_deltas(streams.rest.size_bytes()) : for_bytes_.get();
  out.append(reinterpret_cast<const char*>(streams.codes.data()), streams.codes.size());
  return AppendFrame(for_repeats_.get(), streams.shape, out) &&
         AppendFrame(for_rest, streams.rest, out) &&
         AppendFrame(for_deltas(streams.deltas.size()), streams.deltas, out);
}

bool DecompressBytes(absl::string_view frame, std::span<char> out) {
  return ZSTD_decompress(out.data(), out.size(), frame.data(), frame.size()) == out.size();
}

bool DecompressEvents(absl::string_view frames, const format::EventSummary& summary,
                      std::span<format::Unit> out) {
  const size_t events = summary.events;
  const size_t code_bytes = (summary.flags & format::kHasCodes) != 0 ? SizeOfCodes(events) : 0;
  if (events > out.size() || code_bytes > frames.size()) return false;
  const Bytes codes(reinterpret_cast<const uint8_t*>(frames.data()), code_bytes);
  frames.remove_prefix(code_bytes);
  const size_t deltas = codes.empty() ? events : CountOtherDeltas(codes, events);
  const size_t fixed_bytes = events * sizeof(format::Unit) + deltas;
  const size_t most_units = fixed_bytes / sizeof(format::Unit) + 1 + out.size();
  const auto all = std::make_unique_for_overwrite<format::Unit[]>(most_units);
  const size_t size =
      ZSTD_decompress(all.get(), most_units * sizeof(format::Unit), frames.data(), frames.size());
  if (ZSTD_isError(size) != 0 || size < fixed_bytes) return false;
  return JoinEvents({{all.get(), events},
                     {all.get() + events, (size - fixed_bytes) / sizeof(format::Unit)},
                     {reinterpret_cast<const uint8_t*>(all.get()) + size - deltas, deltas},
                     codes},
                    out);
}

}  // namespace callspan
