// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/nodes.h"

#include <span>

#include "absl/strings/str_cat.h"

namespace callspan {

void NodeNumbers::AddRange(uint64_t address, uint32_t count) {
  if (count != 0) ranges_[address] = {total_, count};
  total_ += count;
}

std::optional<uint32_t> NodeNumbers::Find(uint64_t address) const {
  const auto after = ranges_.upper_bound(address);
  if (after == ranges_.begin()) return std::nullopt;
  const auto& [start, range] = *std::prev(after);
  const uint64_t position = (address - start) / sizeof(format::Node);
  if ((address - start) % sizeof(format::Node) != 0 || position >= range.count) return std::nullopt;
  return range.first + static_cast<uint32_t>(position);
}

NodeNumbers ReadNodes(const ProcessReader& reader, uint32_t tree,
                      absl::FunctionRef<void(const format::Node&, uint32_t parent)> visit) {
  NodeNumbers numbers;
  uint32_t number = 0;
  bool orphans = false;
  std::vector<char> buffer;
  for (const Chunk& chunk : reader.index().Chunks(format::ChunkKind::kNodes, tree)) {
    const absl::string_view bytes = reader.Read(chunk, buffer);
    const std::span nodes(reinterpret_cast<const format::Node*>(bytes.data()),
                          bytes.size() / sizeof(format::Node));
    numbers.AddRange(chunk.address, static_cast<uint32_t>(nodes.size()));
    for (const format::Node& node : nodes) {
      const uint32_t parent = numbers.Find(node.parent).value_or(number);
      orphans |= parent >= number && node.parent != 0;
      visit(node, parent < number ? parent : 0);
      ++number;
    }
  }
  if (orphans) reader.NoteDamage(absl::StrCat("call tree ", tree, " has nodes without a caller"));
  return numbers;
}

void TreeSums::Add(const format::Node& node) {
  ticks += node.self_ticks;
  has_open_call |= node.frame != format::kFrameClosed && node.depth != 0;
}

TreeSums SumTree(const ProcessReader& reader, uint32_t tree) {
  TreeSums sums;
  ReadNodes(reader, tree, [&](const format::Node& node, uint32_t /*parent*/) { sums.Add(node); });
  return sums;
}

}  // namespace callspan
