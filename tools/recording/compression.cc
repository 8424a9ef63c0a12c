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
      for_noise_(NewContext(ZSTD_minCLevel())) {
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
  // A short one is mostly large deltas. A long one has values or tasks, which repeat.
  const Context& for_rest =
      2 * streams.rest.size() < streams.deltas.size() ? for_noise_ : for_bytes_;
  return AppendFrame(for_repeats_.get(), streams.shape, out) &&
         AppendFrame(for_rest.get(), streams.rest, out) &&
         AppendFrame(for_noise_.get(), streams.deltas, out);
}

bool DecompressBytes(absl::string_view frame, std::span<char> out) {
  return ZSTD_decompress(out.data(), out.size(), frame.data(), frame.size()) == out.size();
}

bool DecompressEvents(absl::string_view frames, const format::EventSummary& summary,
                      std::span<format::Unit> out) {
  const size_t events = summary.events;
  if (events > out.size()) return false;
  const size_t fixed_bytes = events * (sizeof(format::Unit) + 1);
  const size_t most_units = fixed_bytes / sizeof(format::Unit) + 1 + out.size();
  const auto all = std::make_unique_for_overwrite<format::Unit[]>(most_units);
  const size_t size =
      ZSTD_decompress(all.get(), most_units * sizeof(format::Unit), frames.data(), frames.size());
  if (ZSTD_isError(size) != 0 || size < fixed_bytes) return false;
  return JoinEvents({{all.get(), events},
                     {all.get() + events, (size - fixed_bytes) / sizeof(format::Unit)},
                     {reinterpret_cast<const uint8_t*>(all.get()) + size - events, events},
                     summary.step_ticks},
                    out);
}

}  // namespace callspan
