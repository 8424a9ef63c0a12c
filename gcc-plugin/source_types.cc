// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/source_types.h"

namespace callspan::gcc {
namespace {

using policy::SourceValue;
using policy::ValueType;

std::string DeclaredName(tree declaration) {
  return DECL_NAME(declaration) != NULL_TREE ? IDENTIFIER_POINTER(DECL_NAME(declaration)) : "";
}

// Empty unless the class is directly in a namespace.
std::string QualifiedName(tree type) {
  tree declaration = TYPE_NAME(type);
  if (!lang_GNU_CXX() || declaration == NULL_TREE || TREE_CODE(declaration) != TYPE_DECL ||
      DECL_NAME(declaration) == NULL_TREE) {
    return "";
  }
  std::string scopes;
  for (tree scope = DECL_CONTEXT(declaration);
       scope != NULL_TREE && TREE_CODE(scope) != TRANSLATION_UNIT_DECL;
       scope = DECL_CONTEXT(scope)) {
    if (TREE_CODE(scope) != NAMESPACE_DECL) return "";
    scopes.insert(0, DeclaredName(scope) + "::");
  }
  // At this level the name has its template arguments, and no scope.
  constexpr int kVerbosity = 2;
  const char* name = lang_hooks.dwarf_name(declaration, kVerbosity);
  return name != nullptr ? scopes + name : "";
}

SourceValue ValueOfInteger(tree type) {
  SourceValue value = SourceValue::Number(
      TYPE_UNSIGNED(type) ? ValueType::kUnsigned : ValueType::kSigned, int_size_in_bytes(type));
  if (TREE_CODE(type) != ENUMERAL_TYPE || value.shape.words() == 0) return value;
  for (tree item = TYPE_VALUES(type); item != NULL_TREE; item = TREE_CHAIN(item)) {
    tree number = TREE_VALUE(item);
    if (TREE_CODE(number) == CONST_DECL) number = DECL_INITIAL(number);
    value.enumerators.emplace_back(IDENTIFIER_POINTER(TREE_PURPOSE(item)),
                                   TREE_INT_CST_LOW(number));
  }
  return value;
}

SourceValue ValueOfType(tree type) {
  type = TYPE_MAIN_VARIANT(type);
  switch (TREE_CODE(type)) {
    case VOID_TYPE:
      return SourceValue::None();
    case BOOLEAN_TYPE:
      return SourceValue::Number(ValueType::kBool, int_size_in_bytes(type));
    case INTEGER_TYPE:
    case ENUMERAL_TYPE:
      return ValueOfInteger(type);
    case REAL_TYPE:
      if (DECIMAL_FLOAT_TYPE_P(type)) return {};
      return SourceValue::Number(ValueType::kFloat, int_size_in_bytes(type));
    case POINTER_TYPE:
      return SourceValue::Pointer(TYPE_MAIN_VARIANT(TREE_TYPE(type)) == char_type_node);
    case REFERENCE_TYPE:
      return SourceValue::ReferenceTo(ValueOfType(TREE_TYPE(type)));
    case RECORD_TYPE:
      return SourceValue::Class(QualifiedName(type));
    default:
      return {};
  }
}

// The front end has made a reference of a class that is passed or returned in memory.
SourceValue ValueOfDeclaration(tree declaration) {
  const bool is_in_memory = DECL_BY_REFERENCE(declaration);
  tree type = TREE_TYPE(declaration);
  SourceValue value = ValueOfType(is_in_memory ? TREE_TYPE(type) : type);
  if (is_in_memory) value.PassInMemory();
  value.name = DeclaredName(declaration);
  return value;
}

}  // namespace

std::vector<tree> RecordedParameters(tree function) {
  std::vector<tree> parameters;
  for (tree parameter = DECL_ARGUMENTS(function);
       parameter != NULL_TREE && parameters.size() < format::kMaxArguments;
       parameter = DECL_CHAIN(parameter)) {
    if (!policy::IsHiddenArgument(DeclaredName(parameter))) parameters.push_back(parameter);
  }
  return parameters;
}

std::string SignatureOf(tree function) {
  std::vector<SourceValue> arguments;
  for (tree parameter : RecordedParameters(function)) {
    arguments.push_back(ValueOfDeclaration(parameter));
    if (arguments.back().name == "__closure") arguments.back().name = "this";
  }
  return policy::SignatureOf(ValueOfDeclaration(DECL_RESULT(function)), arguments);
}

}  // namespace callspan::gcc
