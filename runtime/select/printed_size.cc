// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/printed_size.h"

namespace callspan::select::itanium {
namespace {

constexpr int kDeepestNesting = 512;

// The most bytes that a node takes beside its children and its strings.
size_t OwnSize(Node::Kind kind) {
  switch (kind) {
    case Node::KNameType:
    case Node::KNestedName:
    case Node::KNameWithTemplateArgs:
    case Node::KTemplateArgs:
      return 4;
    case Node::KExpandedSpecialSubstitution:  // std::basic_string<char, ...> in full.
    case Node::KReferenceType:                // Collapsing references calls malloc.
      return 80;
    default:
      return 48;
  }
}

class Meter {
 public:
  explicit Meter(size_t limit) : limit_(limit) {}

  bool fits() const { return size_ <= limit_; }

  void Add(NodeArray nodes) {
    for (const Node* node : nodes) {
      if (!fits()) return;
      Add(", ");
      Add(node);
    }
  }

 private:
  void Add(std::string_view text) { size_ += text.size(); }
  void Add(const char* text) { Add(std::string_view(text)); }

  template <typename Value>
    requires std::is_arithmetic_v<Value> || std::is_enum_v<Value>
  void Add(Value /*flag_or_number*/) {}

  [[gnu::noinline]] void Add(const Node* node) {
    if (node == nullptr || !fits()) return;
    size_ += depth_ == kDeepestNesting ? limit_ + 1 : OwnSize(node->getKind());
    const size_t size_before = size_;
    const size_t outer_pack = std::exchange(longest_pack_, 1);
    ++depth_;
    node->visit([this](const auto* typed) { AddChildren(typed); });
    --depth_;
    const Node::Kind kind = node->getKind();
    const bool expands_packs = kind == Node::KParameterPackExpansion || kind == Node::KFoldExpr ||
                               kind == Node::KSizeofParamPackExpr;
    // These print their child once for each element of the pack in it.
    if (expands_packs) size_ += (size_ - size_before + 2) * (longest_pack_ - 1);
    longest_pack_ = expands_packs ? outer_pack : std::max(outer_pack, longest_pack_);
  }

  template <typename Typed>
  void AddChildren(const Typed* node) {
    node->match([&](auto... children) { (Add(children), ...); });
  }
  void AddChildren(const ForwardTemplateReference* node) { Add(node->Ref); }
  void AddChildren(const ParameterPack* node) {
    node->match([this](NodeArray elements) {
      Add(elements);
      longest_pack_ = std::max(longest_pack_, elements.size());
    });
  }

  size_t limit_;
  size_t size_ = 0;
  size_t longest_pack_ = 1;
  int depth_ = 0;
};

}  // namespace

bool PrintsWithin(NodeArray nodes, size_t limit) {
  Meter meter(limit);
  meter.Add(nodes);
  return meter.fits();
}

}  // namespace callspan::select::itanium
