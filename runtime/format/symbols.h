// SPDX-License-Identifier: Apache-2.0
// The payload of a kSymbols chunk, which makes a process independent of its binaries: a
// SymbolsHeader, the frames, the sources, then NUL-terminated strings to the end. A field that
// names a string is its offset among those. A process may have several such chunks.
#ifndef CALLSPAN_RUNTIME_FORMAT_SYMBOLS_H_
#define CALLSPAN_RUNTIME_FORMAT_SYMBOLS_H_

#include <stdint.h>

namespace callspan::format {

struct SymbolsHeader {
  uint32_t frame_count;
  uint32_t source_count;
};

// An address has one for its function, and then one for each inlined call, outermost first.
struct SymbolFrame {
  uint64_t address;
  uint32_t module;
  uint32_t symbol;           // A string.
  uint32_t definition_file;  // A string.
  uint32_t definition_line;
  uint32_t file;  // A string. With `line`, the statement that is running.
  uint32_t line;
};
static_assert(sizeof(SymbolFrame) == 32);

// For telling whether a source file has changed.
struct SymbolSource {
  uint32_t module;
  uint32_t path;  // A string.
  uint64_t built_realtime_ns;
  uint32_t has_checksum;
  uint32_t checksum;  // The CRC-32 of its lines, each ended by a NUL instead of its line end.
};
static_assert(sizeof(SymbolSource) == 24);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_SYMBOLS_H_
