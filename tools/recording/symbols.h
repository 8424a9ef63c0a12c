// SPDX-License-Identifier: Apache-2.0
// The names that are embedded in a recording.
#ifndef CALLSPAN_TOOLS_RECORDING_SYMBOLS_H_
#define CALLSPAN_TOOLS_RECORDING_SYMBOLS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "runtime/format/symbols.h"
#include "tools/recording/process_reader.h"

namespace callspan {

class EmbeddedSymbols {
 public:
  // One for each kSymbols chunk that is sound.
  static std::vector<EmbeddedSymbols> Read(const ProcessReader& reader);
  std::string Payload() const;

  // Any offset gives some text.
  const char* Text(uint32_t offset) const {
    return offset < strings_.size() ? &strings_[offset] : "";
  }
  uint32_t AddText(const std::string& text);

  std::vector<format::SymbolFrame> frames;
  std::vector<format::SymbolSource> sources;

 private:
  std::string strings_;
  absl::flat_hash_map<std::string, uint32_t> offsets_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_SYMBOLS_H_
