// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/value_words.h"

#include "gcc-plugin/source_types.h"
#include "runtime/abi/values.h"

namespace callspan::gcc {
namespace {

tree Computed(tree expression, gimple_seq* statements) {
  if (is_gimple_val(expression)) return expression;
  tree name = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(expression)));
  gimple_seq_add_stmt(statements, gimple_build_assign(name, expression));
  return name;
}

// Null if the class has no such field.
tree FieldAt(tree object, unsigned index) {
  for (tree field = TYPE_FIELDS(TREE_TYPE(object)); field != NULL_TREE; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) == FIELD_DECL && index-- == 0)
      return build3(COMPONENT_REF, TREE_TYPE(field), unshare_expr(object), field, NULL_TREE);
  }
  return NULL_TREE;
}

void AddWords(tree source, policy::ValueShape shape, ValueProbe& probe) {
  for (unsigned index = 0; index < shape.words(); ++index)
    probe.words.push_back({source, shape, index});
}

}  // namespace

tree ValueWord::Build(gimple_seq* statements) const {
  tree word = source;
  if (word != NULL_TREE && shape.words() == 2)
    word = TREE_CODE(TREE_TYPE(word)) == RECORD_TYPE ? FieldAt(word, index) : NULL_TREE;
  if (word == NULL_TREE || !is_gimple_reg_type(TREE_TYPE(word)))
    return build_int_cstu(uint64_type_node, abi::kUnknownWord);
  word = Computed(word, statements);
  if (SCALAR_FLOAT_TYPE_P(TREE_TYPE(word))) {
    tree bits = shape.bytes() == sizeof(float) ? uint32_type_node : uint64_type_node;
    word = Computed(fold_build1(VIEW_CONVERT_EXPR, bits, word), statements);
  }
  tree wide = make_ssa_name(uint64_type_node);
  gimple_seq_add_stmt(statements, gimple_build_assign(wide, NOP_EXPR, word));
  return wide;
}

ValueProbe ArgumentsProbe(const std::string& signature, const std::string& record) {
  const std::vector<policy::ValueShape> shapes = policy::ShapesIn(signature);
  const std::vector<tree> parameters = RecordedParameters(current_function_decl);
  // A part that was outlined, such as OpenMP's, has parameters of its own.
  if (parameters.empty() || parameters.size() + 1 != shapes.size()) return {};
  ValueProbe probe = {record};
  for (size_t i = 0; i < parameters.size(); ++i) {
    tree source = parameters[i];
    if (is_gimple_reg(source)) source = get_or_create_ssa_default_def(cfun, source);
    AddWords(source, shapes[i + 1], probe);
  }
  return probe;
}

ValueProbe ResultProbe(const std::string& signature, const std::string& record, gimple* exit) {
  auto* leave = dyn_cast<greturn*>(exit);
  if (signature.empty() || leave == nullptr || gimple_return_retval(leave) == NULL_TREE) return {};
  ValueProbe probe = {record};
  AddWords(gimple_return_retval(leave), policy::ShapesIn(signature)[0], probe);
  return probe.words.empty() ? ValueProbe() : probe;
}

}  // namespace callspan::gcc
