// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/tail_calls.h"

#include "gcc-plugin/coroutines.h"
#include "gcc-plugin/line_probes.h"
#include "gcc-plugin/probe_emitter.h"

namespace callspan::gcc {
namespace {

// What runs from a call to the return, the call included.
struct Tail {
  std::vector<gimple*> statements;
  std::map<tree, tree> phi_values;

  tree Resolve(tree value) const {
    const auto known = phi_values.find(value);
    return known != phi_values.end() ? known->second : value;
  }
};

bool EmitsNoCode(const gimple* statement) {
  const auto code = gimple_code(statement);
  return code == GIMPLE_DEBUG || code == GIMPLE_LABEL || code == GIMPLE_NOP ||
         code == GIMPLE_PREDICT || gimple_clobber_p(statement);
}

// Nothing if there is more to do after the call than to pass on its result.
std::optional<Tail> FollowToReturn(gcall* call) {
  Tail tail = {{call}, {}};
  gimple_stmt_iterator next = gsi_for_stmt(call);
  gsi_next(&next);
  basic_block block = gimple_bb(call);
  for (int blocks_left = n_basic_blocks_for_fn(cfun); blocks_left > 0; --blocks_left) {
    for (; !gsi_end_p(next); gsi_next(&next)) {
      gimple* statement = gsi_stmt(next);
      if (EmitsNoCode(statement)) continue;
      if (!is_a<gassign*>(statement) && !is_a<greturn*>(statement)) return std::nullopt;
      tail.statements.push_back(statement);
      if (is_a<greturn*>(statement)) return tail;
    }
    if (!single_succ_p(block)) break;
    edge onward = single_succ_edge(block);
    block = onward->dest;
    for (gphi_iterator phi = gsi_start_phis(block); !gsi_end_p(phi); gsi_next(&phi)) {
      tree incoming = tail.Resolve(PHI_ARG_DEF_FROM_EDGE(phi.phi(), onward));
      tail.phi_values[gimple_phi_result(phi.phi())] = incoming;
    }
    next = gsi_start_bb(block);
  }
  return std::nullopt;
}

basic_block CopyTail(const Tail& tail) {
  basic_block block = NewBlock(EXIT_BLOCK_PTR_FOR_FN(cfun));
  make_single_succ_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
  gimple_stmt_iterator end = gsi_last_bb(block);
  std::map<tree, tree> copies;
  for (gimple* original : tail.statements) {
    gimple* copy = gimple_copy(original);
    if (gimple_has_mem_ops(copy)) {
      gimple_set_vdef(copy, NULL_TREE);
      gimple_set_vuse(copy, NULL_TREE);
    }
    tree result = gimple_get_lhs(copy);
    if (result != NULL_TREE && TREE_CODE(result) == SSA_NAME) {
      gimple_set_lhs(copy, copies[result] = make_ssa_name(TREE_TYPE(result)));
    }
    gsi_insert_after(&end, copy, GSI_NEW_STMT);
    use_operand_p use = nullptr;
    ssa_op_iter uses;
    FOR_EACH_SSA_USE_OPERAND(use, copy, uses, SSA_OP_USE) {
      tree value = tail.Resolve(USE_FROM_PTR(use));
      SET_USE(use, copies.contains(value) ? copies[value] : value);
    }
    update_stmt(copy);
  }
  return block;
}

bool OnlyPassesResult(gimple* statement) {
  return EmitsNoCode(statement) || is_a<greturn*>(statement) ||
         gimple_assign_ssa_name_copy_p(statement) || gimple_assign_cast_p(statement);
}

bool MayBeTailCall(const gimple* statement) {
  return is_gimple_call(statement) && (gimple_call_lhs(statement) != NULL_TREE ||
                                       VOID_TYPE_P(TREE_TYPE(DECL_RESULT(current_function_decl))));
}

gimple_seq CopiesOf(const std::vector<gimple*>& marks) {
  gimple_seq copies = nullptr;
  for (gimple* mark : marks) gimple_seq_add_stmt(&copies, gimple_copy(mark));
  return copies;
}

// `marks` have been taken from between the end of `block` and the return.
void HoistMarks(basic_block block, std::vector<gimple*> marks) {
  for (gimple_stmt_iterator at = gsi_last_bb(block); !gsi_end_p(at);) {
    gimple_stmt_iterator current = at;
    gimple* statement = gsi_stmt(at);
    gsi_prev(&at);
    if (IsLineMark(statement)) {
      marks.insert(marks.begin(), statement);
      gsi_remove(&current, true);
    } else if (MayBeTailCall(statement)) {
      return gsi_insert_seq_before(&current, CopiesOf(marks), GSI_SAME_STMT);
    } else if (!OnlyPassesResult(statement)) {
      return gsi_insert_seq_after(&current, CopiesOf(marks), GSI_SAME_STMT);
    }
  }
  if (bb_has_abnormal_pred(block) || bb_has_eh_pred(block)) {
    gimple_stmt_iterator top = gsi_after_labels(block);
    return gsi_insert_seq_before(&top, CopiesOf(marks), GSI_SAME_STMT);
  }
  edge incoming = nullptr;
  edge_iterator edges;
  FOR_EACH_EDGE(incoming, edges, block->preds) {
    basic_block before = incoming->src;
    gimple_stmt_iterator last = gsi_last_bb(before);
    if (before != ENTRY_BLOCK_PTR_FOR_FN(cfun) && single_succ_p(before) &&
        (gsi_end_p(last) || !stmt_ends_bb_p(gsi_stmt(last)))) {
      HoistMarks(before, marks);
    } else {
      gsi_insert_seq_on_edge(incoming, CopiesOf(marks));
    }
  }
}

}  // namespace

void HoistMarksOverTailCalls() {
  if (flag_optimize_sibling_calls == 0 || !HasLineMarks(current_function_decl)) return;
  edge exit = nullptr;
  edge_iterator exits;
  FOR_EACH_EDGE(exit, exits, EXIT_BLOCK_PTR_FOR_FN(cfun)->preds) {
    if (is_a<greturn*>(gsi_stmt(gsi_last_bb(exit->src)))) HoistMarks(exit->src, {});
  }
  gsi_commit_edge_inserts();
}

void PreserveTailCall(gcall* call, const std::string& record) {
  const location_t location = gimple_location(call);
  // GCC makes such a call a jump or fails, so the probe of the return is not reached.
  if (gimple_call_must_tail_p(call) || IsTransfer(call))
    return EmitProbe(EdgeBefore(call), Hook::kExit, record, location);
  const std::optional<Tail> tail = FollowToReturn(call);
  if (tail && !gimple_call_internal_p(call) && flag_optimize_sibling_calls != 0) {
    basic_block jump = CopyTail(*tail);
    EmitTailCallChoice(EdgeBefore(call), record, jump, location);
  }
  gimple_call_set_tail(call, false);
}

}  // namespace callspan::gcc
