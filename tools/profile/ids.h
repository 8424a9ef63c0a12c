// SPDX-License-Identifier: Apache-2.0
// Indices into the tables of a profile. Each kind is a type of its own, so that neither a plain
// number nor an index of another table can be passed for it. An id converts to a number freely.
#ifndef CALLSPAN_TOOLS_PROFILE_IDS_H_
#define CALLSPAN_TOOLS_PROFILE_IDS_H_

#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

namespace callspan {

enum FunctionId : uint32_t {};   // Into Profile::functions.
enum NodeId : uint32_t {};       // Into Profile::nodes, or a tree with the same layout.
enum StatementId : uint32_t {};  // Into Profile::statements.
enum PathId : uint32_t {};       // Into a PathTable or FoldedPaths.

template <typename Id>
concept IsId = std::same_as<Id, FunctionId> || std::same_as<Id, NodeId> ||
               std::same_as<Id, StatementId> || std::same_as<Id, PathId>;

template <IsId Id>
inline constexpr Id kNoId = Id{~uint32_t{0}};

inline constexpr FunctionId kNoFunction = kNoId<FunctionId>;
inline constexpr NodeId kNoNode = kNoId<NodeId>;
inline constexpr StatementId kNoStatement = kNoId<StatementId>;
inline constexpr PathId kNoPath = kNoId<PathId>;

template <IsId Id>
constexpr Id& operator++(Id& id) {
  return id = Id{id + 1};
}

// A vector that refuses the ids of other tables.
template <IsId Id, typename Item>
class IdVector : public std::vector<Item> {
 public:
  IdVector() = default;
  IdVector(std::vector<Item> items) : std::vector<Item>(std::move(items)) {}

  using std::vector<Item>::operator[];
  template <IsId Other>
    requires(!std::same_as<Other, Id>)
  void operator[](Other) = delete;
  template <IsId Other>
    requires(!std::same_as<Other, Id>)
  void operator[](Other) const = delete;

  // The id of the next item to be added.
  Id next_id() const { return static_cast<Id>(this->size()); }
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_IDS_H_
