// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/symbols.h"

namespace callspan {
namespace {

template <typename Entry>
bool TakeEntries(absl::string_view& bytes, size_t count, std::vector<Entry>& entries) {
  if (count > bytes.size() / sizeof(Entry)) return false;
  entries.resize(count);
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(entries.data()), count * sizeof(Entry)));
  return true;
}

template <typename Entry>
void AppendEntries(const std::vector<Entry>& entries, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(entries.data()), entries.size() * sizeof(Entry));
}

}  // namespace

std::vector<EmbeddedSymbols> EmbeddedSymbols::Read(const ProcessReader& reader) {
  std::vector<EmbeddedSymbols> all;
  std::vector<char> buffer;
  for (const Chunk& chunk : reader.index().Chunks(format::ChunkKind::kSymbols)) {
    absl::string_view bytes = reader.Read(chunk, buffer);
    std::vector<format::SymbolsHeader> header;
    EmbeddedSymbols symbols;
    if (TakeEntries(bytes, 1, header) &&
        TakeEntries(bytes, header[0].frame_count, symbols.frames) &&
        TakeEntries(bytes, header[0].source_count, symbols.sources)) {
      symbols.strings_ = std::string(bytes);
      all.push_back(std::move(symbols));
    } else {
      reader.NoteDamage("its embedded symbols are cut short");
    }
  }
  return all;
}

std::string EmbeddedSymbols::Payload() const {
  std::string bytes;
  AppendEntries<format::SymbolsHeader>(
      {{static_cast<uint32_t>(frames.size()), static_cast<uint32_t>(sources.size())}}, bytes);
  AppendEntries(frames, bytes);
  AppendEntries(sources, bytes);
  return bytes + strings_;
}

uint32_t EmbeddedSymbols::AddText(const std::string& text) {
  const auto [offset, added] = offsets_.try_emplace(text, strings_.size());
  if (added) strings_.append(text.c_str(), text.size() + 1);
  return offset->second;
}

}  // namespace callspan
