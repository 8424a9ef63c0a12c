// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/function_filter.h"

#include "gcc-plugin/source_types.h"

namespace callspan::gcc {
namespace {

// The space keeps it from any source code.
constexpr char kDecision[] = "callspan source";

std::string FileOf(tree function) { return PathOf(DECL_SOURCE_FILE(function)); }

// A hook's system calls would end SME's streaming mode, and clear its registers.
bool MayRunStreaming(tree function) {
  tree of_type = TYPE_ATTRIBUTES(TREE_TYPE(function));
  return lookup_attribute("streaming", of_type) != NULL_TREE ||
         lookup_attribute("streaming_compatible", of_type) != NULL_TREE ||
         HasAttribute(function, "locally_streaming");
}

std::string SharedNameOf(tree function) {
  if (TREE_PUBLIC(function) && (DECL_COMDAT(function) || DECL_ONE_ONLY(function))) {
    return SymbolOf(function);
  }
  if (flag_generate_lto == 0) return "";
  // LTO may put the clones of any function in different objects.
  const std::string identity = PathOf(main_input_filename) + " " + SymbolOf(function);
  return std::to_string(std::hash<std::string>()(identity));
}

// Returns the function's signature, or nothing if it is to have no values.
std::string ChooseValues(tree function, policy::BuildSelection& selection) {
  const policy::ValuesWanted wanted = selection.WantsValues(SymbolOf(function), FileOf(function));
  if (wanted == policy::ValuesWanted::kNo) return "";
  // A clone may lack an argument or the result.
  AddAttribute(function, "noclone");
  // Code may depend on always_inline.
  if (wanted == policy::ValuesWanted::kByName && !HasAttribute(function, "always_inline")) {
    DECL_UNINLINABLE(function) = 1;
    AddAttribute(function, "noinline");
    // Callers would otherwise not store a string that it does not read.
    AddAttribute(function, "noipa");
  }
  return SignatureOf(function);
}

void Choose(tree function, policy::BuildSelection& selection) {
  tree fields = NULL_TREE;
  for (const std::string& field :
       {SymbolOf(function), FileOf(function), std::to_string(DECL_SOURCE_LINE(function)),
        SharedNameOf(function), std::string(lang_GNU_CXX() ? "c++" : ""),
        ChooseValues(function, selection)}) {
    fields = chainon(fields, build_tree_list(NULL_TREE, StringTree(field)));
  }
  AddAttribute(function, kDecision, fields);
  // Folded into another with the same code, its calls would count as that one's.
  AddAttribute(function, "no_icf");
}

}  // namespace

std::string PathOf(const char* file) {
  if (file == nullptr) return "";
  std::filesystem::path path = remap_debug_filename(file);
  if (path.is_relative()) path = remap_debug_filename(get_src_pwd()) / path;
  return path.lexically_normal();
}

bool IsChosen(tree function, policy::BuildSelection& selection) {
  return !HasAttribute(function, "no_instrument_function") && !HasAttribute(function, "naked") &&
         !HasAttribute(function, "interrupt") && !MayRunStreaming(function) &&
         selection.Selects(SymbolOf(function), FileOf(function));
}

bool WantsLines(tree function, policy::BuildSelection& selection) {
  const bool is_written = !DECL_ARTIFICIAL(function) || DECL_LAMBDA_FUNCTION_P(function) ||
                          DECL_STRUCT_FUNCTION(function)->coroutine_component;
  // Code may depend on always_inline, so such a function stays part of the line that calls it.
  return is_written && !HasAttribute(function, "always_inline") && !DECL_EXTERNAL(function) &&
         selection.WantsLines(SymbolOf(function), FileOf(function)) &&
         IsChosen(function, selection);
}

void ChooseFunctions(policy::BuildSelection& selection) {
  cgraph_node* node = nullptr;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
    if (IsChosen(node->decl, selection)) Choose(node->decl, selection);
  }
}

std::optional<SourceFunction> SourceOf(tree function) {
  tree decision = lookup_attribute(kDecision, DECL_ATTRIBUTES(function));
  if (decision == NULL_TREE) return std::nullopt;
  std::vector<std::string> fields;
  for (tree field = TREE_VALUE(decision); field != NULL_TREE; field = TREE_CHAIN(field)) {
    fields.emplace_back(TREE_STRING_POINTER(TREE_VALUE(field)));
  }
  return SourceFunction{fields[0], fields[1],          static_cast<uint32_t>(std::stoul(fields[2])),
                        fields[3], !fields[4].empty(), fields[5]};
}

}  // namespace callspan::gcc
