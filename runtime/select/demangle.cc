// SPDX-License-Identifier: Apache-2.0
#include "runtime/select/demangle.h"

#include "runtime/select/symbol_tree.h"

namespace callspan::select {
namespace {

using itanium::Node;
using Kind = NamePart::Kind;

constexpr Text kFortranPrefix = "__";
constexpr Text kFortranSeparator = "_MOD_";

// The size of the module's name in __MODULE_MOD_NAME, or zero. gfortran writes names in lower case,
// and a submodule as MODULE.SUBMODULE.
size_t FortranModuleSize(Text symbol) {
  if (!symbol.StartsWith(kFortranPrefix)) return 0;
  const Text rest = symbol.From(kFortranPrefix.size);
  const size_t lower_case =
      rest.Span([](char c) { return c == '.' || (IsWordChar(c) && c == ToLower(c)); });
  const Text after = rest.From(lower_case - 1);
  return after.StartsWith(kFortranSeparator) && after.size > kFortranSeparator.size ? lower_case - 1
                                                                                    : 0;
}

template <typename View>
Text TextOf(View view) {
  return view.empty() ? Text() : Text(view.data(), view.size());
}

template <typename Typed>
const Typed& As(const Node* node) {
  return *static_cast<const Typed*>(node);
}

// Lists the parts of the name in a tree.
class NameReader {
 public:
  NameReader(itanium::SymbolTree& tree, Details details, QualifiedName& name)
      : tree_(tree), with_details_(details == Details::kPrint), name_(name) {}

  bool Read() {
    const Node* root = tree_.root();
    if (root == nullptr) return false;
    if (root->getKind() == Node::KSpecialName) {
      As<itanium::SpecialName>(root).match([&](auto prefix, const Node* child) {
        name_.prefix = TextOf(prefix);
        root = child;
      });
    }
    if (!Add(root)) return false;
    last().kind = Kind::kFunction;
    if (name_.prefix.EndsWith("thunk to ")) MarkAsMember();
    return true;
  }

 private:
  static constexpr int kDeepestNesting = 4 * QualifiedName::kMaxParts;

  NamePart& last() { return name_.parts[name_.size - 1]; }

  void MarkAsMember() {
    if (name_.size < 2) return;
    Kind& scope = name_.parts[name_.size - 2].kind;
    if (scope == Kind::kScope) scope = Kind::kClass;
  }

  bool AddPart(Text text, Kind kind = Kind::kScope) {
    if (text.empty() || name_.size == QualifiedName::kMaxParts) return false;
    name_.parts[name_.size++] = {.kind = kind, .name = text};
    return true;
  }

  bool AddMember(Text text) {
    if (!AddPart(text)) return false;
    MarkAsMember();
    return true;
  }

  bool Add(const Node* node) {
    const bool added = ++depth_ <= kDeepestNesting && AddByKind(node);
    --depth_;
    return added;
  }

  bool AddByKind(const Node* node) {
    switch (node->getKind()) {
      case Node::KNameType:
        return AddPart(TextOf(As<itanium::NameType>(node).getName()));
      case Node::KNestedName:
        return Add(As<itanium::NestedName>(node).Qual) && Add(As<itanium::NestedName>(node).Name);
      case Node::KMemberLikeFriendName:
        return Add(As<itanium::MemberLikeFriendName>(node).Qual) &&
               Add(As<itanium::MemberLikeFriendName>(node).Name);
      case Node::KAbiTagAttr:
        return Add(As<itanium::AbiTagAttr>(node).Base);
      case Node::KModuleEntity:
        if (!Add(As<itanium::ModuleEntity>(node).Name)) return false;
        last().module = Detail(As<itanium::ModuleEntity>(node).Module);
        return true;
      case Node::KNameWithTemplateArgs:
        if (!Add(As<itanium::NameWithTemplateArgs>(node).Name)) return false;
        last().kind = Kind::kClass;
        last().template_arguments = Detail(As<itanium::NameWithTemplateArgs>(node).TemplateArgs);
        return true;
      case Node::KLocalName:
        if (!Add(As<itanium::LocalName>(node).Encoding)) return false;
        last().kind = Kind::kFunction;
        return Add(As<itanium::LocalName>(node).Entity);
      case Node::KFunctionEncoding:
        return AddFunction(As<itanium::FunctionEncoding>(node));
      case Node::KClosureTypeName: {
        const Text whole = Detail(node);
        return AddPart(whole.empty() ? tree_.PrintLambdaWithoutParameters(node) : whole,
                       Kind::kClass);
      }
      case Node::KSpecialSubstitution:
      case Node::KExpandedSpecialSubstitution:
        return AddPart("std") && AddAbbreviatedClass(node);
      case Node::KCtorDtorName:
        return AddMember(tree_.PrintConstructorName(node));
      case Node::KConversionOperatorType: {
        const Text whole = tree_.Print(node);
        return AddMember(whole.empty() ? "operator" : whole);
      }
      default:
        return AddPart(tree_.Print(node));
    }
  }

  // The ABI has codes of its own for std::allocator, std::string and the streams.
  bool AddAbbreviatedClass(const Node* node) {
    const Text whole = tree_.Print(node).From(Text("std::").size);
    const size_t arguments = whole.Find('<');
    if (!AddPart(whole == "string" ? "basic_string" : whole.First(arguments), Kind::kClass)) {
      return false;
    }
    if (with_details_)
      last().template_arguments = whole == "string" ? "<char>" : whole.From(arguments);
    return true;
  }

  bool AddFunction(const itanium::FunctionEncoding& function) {
    constexpr Text kQualifiers[] = {"", "const", "volatile", "const volatile"};
    constexpr Text kReferences[] = {"", "&", "&&"};
    if (!Add(function.getName())) return false;
    const int qualifiers = function.getCVQuals() & (itanium::QualConst | itanium::QualVolatile);
    if (qualifiers != 0 || function.getRefQual() != itanium::FrefQualNone) MarkAsMember();
    if (with_details_) {
      last().parameters = tree_.PrintParameters(function.getParams());
      last().qualifiers = kQualifiers[qualifiers];
      last().reference = kReferences[function.getRefQual()];
    }
    return true;
  }

  Text Detail(const Node* node) { return with_details_ ? tree_.Print(node) : Text(); }

  itanium::SymbolTree& tree_;
  bool with_details_;
  QualifiedName& name_;
  int depth_ = 0;
};

}  // namespace

Text BareSymbol(Text symbol) {
  const size_t module_size = FortranModuleSize(symbol);
  const size_t start = module_size == 0 ? 0 : kFortranPrefix.size + module_size;
  const size_t end = start + symbol.From(start).Span(IsWordChar);
  return end > 0 && Text(".@").Contains(symbol[end]) ? symbol.First(end) : symbol;
}

bool IsFortranModuleSymbol(Text symbol) { return FortranModuleSize(symbol) > 0; }

bool VisitName(Text symbol, Details details, void (*visit)(void* context, const QualifiedName&),
               void* context) {
  if (const size_t module_size = FortranModuleSize(symbol); module_size > 0) {
    const Text rest = symbol.From(kFortranPrefix.size);
    QualifiedName name;
    name.parts[name.size++] = {.name = rest.First(module_size)};
    name.parts[name.size++] = {.kind = Kind::kFunction,
                               .name = rest.From(module_size + kFortranSeparator.size)};
    visit(context, name);
    return true;
  }
  // Without the prefix, a C function named `f` would be read as the type float.
  if (!symbol.StartsWith("_Z")) return false;
  itanium::SymbolTree tree(symbol);
  QualifiedName name;
  if (!NameReader(tree, details, name).Read()) return false;
  visit(context, name);
  return true;
}

bool PrintSignature(Text symbol, Host::Append append, void* sink) {
  if (!symbol.StartsWith("_Z")) return false;
  itanium::SymbolTree tree(symbol);
  const Text signature = tree.root() == nullptr ? Text() : tree.Print(tree.root());
  if (!signature.empty()) append(sink, signature.data, signature.size);
  return !signature.empty();
}

}  // namespace callspan::select
