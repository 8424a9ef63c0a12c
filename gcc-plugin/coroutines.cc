// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/coroutines.h"

#include "gcc-plugin/function_filter.h"
#include "gcc-plugin/probe_emitter.h"
#include "plugin-policy/coroutine_site.h"

namespace callspan::gcc {
namespace {

using abi::CoroutineEvent;

// The spaces keep these from any source code.
constexpr char kCoroutinePart[] = "callspan coroutine";
constexpr char kActor[] = "callspan actor";

bool IsNamedActor(tree function) { return SymbolOf(function).ends_with(".actor"); }

tree NewBytes(tree name, size_t size) {
  tree variable =
      build_decl(UNKNOWN_LOCATION, VAR_DECL, name, build_array_type_nelts(char_type_node, size));
  SET_DECL_ASSEMBLER_NAME(variable, name);
  SET_DECL_ALIGN(variable, alignof(void*) * BITS_PER_UNIT);
  DECL_USER_ALIGN(variable) = 1;
  DECL_ARTIFICIAL(variable) = 1;
  DECL_IGNORED_P(variable) = 1;
  TREE_ADDRESSABLE(variable) = 1;
  TREE_USED(variable) = 1;
  return variable;
}

tree ModuleStateVariable() {
  tree name = get_identifier(abi::kModuleSymbol);
  if (const varpool_node* known = varpool_node::get_for_asmname(name)) return known->decl;
  tree variable = NewBytes(name, sizeof(abi::ModuleState));
  TREE_PUBLIC(variable) = 1;
  DECL_EXTERNAL(variable) = 1;
  DECL_VISIBILITY(variable) = VISIBILITY_HIDDEN;
  DECL_VISIBILITY_SPECIFIED(variable) = 1;
  varpool_node::get_create(variable);
  return variable;
}

tree NewSite(tree ramp) {
  static int count = 0;
  const std::string bytes = policy::CoroutineSiteBytes(
      SymbolOf(ramp), PathOf(DECL_SOURCE_FILE(ramp)), DECL_SOURCE_LINE(ramp));
  const std::string name = "__callspan_coroutine." + std::to_string(count++);
  tree variable = NewBytes(get_identifier(name.c_str()), bytes.size() + 1);
  TREE_STATIC(variable) = 1;
  DECL_INITIAL(variable) = StringTree(bytes);
  TREE_TYPE(DECL_INITIAL(variable)) = TREE_TYPE(variable);
  varpool_node::finalize_decl(variable);
  return build_fold_addr_expr(variable);
}

// GCC 16 no longer has create_tmp_reg_or_ssa_name.
tree NewRegister(tree type) {
  return gimple_in_ssa_p(cfun) ? make_ssa_name(type) : create_tmp_reg(type);
}

// Emits `if (hook) hook(event, frame, site)`.
void Report(edge where, CoroutineEvent event, tree frame, tree site = null_pointer_node) {
  tree function_type = build_function_type_list(void_type_node, unsigned_type_node, ptr_type_node,
                                                ptr_type_node, NULL_TREE);
  tree type = build_pointer_type(function_type);
  tree offset =
      build_int_cst(build_pointer_type(char_type_node), offsetof(abi::ModuleState, coroutine_hook));
  tree hook = NewRegister(type);
  gimple* load = gimple_build_assign(
      hook, build2(MEM_REF, type, build_fold_addr_expr(ModuleStateVariable()), offset));
  basic_block test = split_edge(where);
  gimple_stmt_iterator end = gsi_last_bb(test);
  gsi_insert_after(&end, load, GSI_NEW_STMT);
  gimple* is_set = gimple_build_cond(NE_EXPR, hook, build_zero_cst(type), NULL_TREE, NULL_TREE);
  end = gsi_last_bb(insert_cond_bb(test, load, is_set, profile_probability::very_unlikely()));
  if (!is_gimple_reg(frame)) {
    tree value = NewRegister(TREE_TYPE(frame));
    gsi_insert_after(&end, gimple_build_assign(value, frame), GSI_NEW_STMT);
    frame = value;
  }
  gcall* call = gimple_build_call(
      hook, 3, build_int_cst(unsigned_type_node, static_cast<int>(event)), frame, site);
  gimple_call_set_nothrow(call, true);
  gsi_insert_after(&end, call, GSI_NEW_STMT);
}

bool CallsActor(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  return callee != NULL_TREE && IsNamedActor(callee);
}

// A coroutine is done when the pointer to its actor, at the start of its frame, is null.
bool MarksDone(gimple* statement) {
  if (!gimple_assign_single_p(statement) || !integer_zerop(gimple_assign_rhs1(statement)))
    return false;
  tree target = gimple_assign_lhs(statement);
  if (TREE_CODE(target) != COMPONENT_REF) return false;
  tree field = TREE_OPERAND(target, 1);
  tree frame_type = TREE_TYPE(TREE_TYPE(DECL_ARGUMENTS(current_function_decl)));
  return DECL_CONTEXT(field) == TYPE_MAIN_VARIANT(frame_type) && int_byte_position(field) == 0;
}

bool Leaves(gimple* statement) {
  const auto* call = dyn_cast<gcall*>(statement);
  return is_a<greturn*>(statement) || (call != nullptr && gimple_call_tail_p(call));
}

}  // namespace

void MarkCoroutine(policy::BuildSelection& selection) {
  tree function = current_function_decl;
  if (cfun->coroutine_component == 0 || !IsChosen(function, selection)) return;
  AddAttribute(function, kCoroutinePart);
  free_dominance_info(CDI_DOMINATORS);
  if (IsNamedActor(function)) {
    // Its runs are reported around its probes, which come after inlining.
    for (const char* attribute : {kActor, "noinline", "noclone"}) AddAttribute(function, attribute);
    DECL_UNINLINABLE(function) = 1;
    for (gimple* done : StatementsWhere(MarksDone))
      Report(EdgeBefore(done), CoroutineEvent::kFinished, DECL_ARGUMENTS(function));
    return;
  }
  const bool destroys = SymbolOf(function).ends_with(".destroy");
  for (gimple* call : StatementsWhere(CallsActor)) {
    Report(EdgeBefore(call), destroys ? CoroutineEvent::kFinished : CoroutineEvent::kCreated,
           gimple_call_arg(call, 0), destroys ? null_pointer_node : NewSite(function));
  }
}

bool IsPartOfCoroutine(tree function) { return HasAttribute(function, kCoroutinePart); }

bool IsTransfer(const gcall* call) {
  tree callee = gimple_call_fndecl(call);
  return HasAttribute(current_function_decl, kActor) && !gimple_call_internal_p(call) &&
         (callee == NULL_TREE || HasAttribute(callee, kActor));
}

void ReportCoroutineRuns() {
  if (!HasAttribute(current_function_decl, kActor)) return;
  tree frame = DECL_ARGUMENTS(current_function_decl);
  if (is_gimple_reg(frame)) frame = get_or_create_ssa_default_def(cfun, frame);
  for (gimple* exit : StatementsWhere(Leaves))
    Report(EdgeBefore(exit), CoroutineEvent::kSuspended, frame);
  Report(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), CoroutineEvent::kResumed, frame);
}

}  // namespace callspan::gcc
