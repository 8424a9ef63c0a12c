// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/probe_emitter.h"

#include "runtime/abi/probe_code.h"
#include "runtime/abi/values.h"

namespace callspan::gcc {
namespace {

using Trees = vec<tree, va_gc>*;

constexpr const abi::ProbeCode& kCode = kIsX86 ? abi::kX86ProbeCode : abi::kAArch64ProbeCode;

Trees ToTrees(const std::vector<tree>& list) {
  Trees trees = nullptr;
  for (tree item : list) vec_safe_push(trees, item);
  return trees;
}

tree Operand(const char* constraint, tree value) {
  return build_tree_list(build_tree_list(NULL_TREE, StringTree(constraint)), value);
}

tree NewVariable(tree type) {
  tree variable = build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier("callspan"), type);
  DECL_CONTEXT(variable) = current_function_decl;
  DECL_ARTIFICIAL(variable) = 1;
  DECL_IGNORED_P(variable) = 1;
  TREE_USED(variable) = 1;
  return variable;
}

// A variable that has its place already, so that GCC neither allocates nor emits it.
tree VariableAt(rtx address, tree type) {
  tree variable = NewVariable(type);
  TREE_ADDRESSABLE(variable) = 1;
  SET_DECL_RTL(variable, gen_rtx_MEM(TYPE_MODE(type), address));
  return variable;
}

// The probes take memory on x86-64, and on AArch64 the bare symbol.
tree SymbolOperand(const std::string& name, int64_t offset, tree type) {
  rtx symbol = gen_rtx_SYMBOL_REF(Pmode, ggc_strdup(("*" + name).c_str()));
  SYMBOL_REF_FLAGS(symbol) = SYMBOL_FLAG_LOCAL;
  if (kIsX86) return Operand("m", VariableAt(plus_constant(Pmode, symbol, offset), type));
  return Operand("S", build1(ADDR_EXPR, ptr_type_node, VariableAt(symbol, type)));
}

tree GateOperand(const std::string& record, tree type) {
  return SymbolOperand(record, offsetof(abi::ProbeRecord, gate), type);
}

tree FrameOperand() {
  // In a function that realigns its stack, GCC's CFA for x86-64 is that of a copy of the return
  // address. The arguments' address is always true.
  if (kIsX86) {
    rtx return_address = plus_constant(Pmode, virtual_incoming_args_rtx, -UNITS_PER_WORD);
    return Operand("m", VariableAt(return_address, char_type_node));
  }
  return Operand("r",
                 build1(ADDR_EXPR, ptr_type_node, VariableAt(virtual_cfa_rtx, char_type_node)));
}

std::vector<tree> ClobbersOf(const abi::Assembly& code) {
  std::vector<tree> clobbers = {build_tree_list(NULL_TREE, StringTree("cc"))};
  for (const char* const* name = code.clobbers; *name != nullptr; ++name) {
    clobbers.push_back(build_tree_list(NULL_TREE, StringTree(*name)));
  }
  return clobbers;
}

// Builds one probe: a block with the test, and one out of the way that calls the hook.
class Probe {
 public:
  Probe(edge where, const std::string& record, location_t location)
      : record_(record),
        location_(location),
        // The second split leaves any phi nodes with the predecessors that they had.
        test_(split_edge(where)),
        rest_(split_edge(single_succ_edge(test_))),
        hook_(NewBlock(test_)) {
    edge unusual = make_edge(test_, hook_, 0);
    unusual->probability = profile_probability::very_unlikely();
    usual()->probability = unusual->probability.invert();
    hook_->count = unusual->count();
  }

  edge usual() const { return find_edge(test_, rest_); }
  basic_block rest() const { return rest_; }
  basic_block hook() const { return hook_; }

  void TestEntry() {
    Branch(kCode.entry_test, {GateOperand(record_, uint64_type_node),
                              SymbolOperand(abi::kLivePageSymbol, 0, uint64_type_node)});
  }
  void TestHooked() { Branch(kCode.hooked_test, {GateOperand(record_, uint32_type_node)}); }

  // Returns the register that holds the result.
  tree CallHook(Hook hook) { return Call(kCode.hook_call, hook, FrameOperand()); }

  void HandOver(const ValueWord& word) {
    gimple_seq statements = nullptr;
    tree bits = word.Build(&statements);
    gimple_seq_set_location(statements, location_);
    gimple_stmt_iterator end = gsi_last_bb(hook_);
    gsi_insert_seq_after(&end, statements, GSI_NEW_STMT);
    Call(kIsX86 ? abi::kX86WordCall : kCode.hook_call, Hook::kWord, Operand("r", bits));
  }

  void Append(basic_block block, gimple* statement) const {
    gimple_set_location(statement, location_);
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, statement, GSI_NEW_STMT);
  }

 private:
  tree Call(const abi::Assembly& code, Hook hook, tree given) {
    tree result = NewVariable(uint64_type_node);
    DECL_REGISTER(result) = 1;
    DECL_HARD_REGISTER(result) = 1;
    SET_DECL_ASSEMBLER_NAME(result,
                            get_identifier((std::string("*") + kCode.result_register).c_str()));
    add_local_decl(cfun, result);

    const auto offset = static_cast<int64_t>(hook);
    std::vector<tree> inputs = {GateOperand(record_, uint64_type_node),
                                SymbolOperand(abi::kModuleSymbol, offset, uint64_type_node), given};
    if (!kIsX86) inputs.push_back(Operand("i", build_int_cst(integer_type_node, offset)));
    std::vector<tree> clobbers = ClobbersOf(code);
    clobbers.push_back(build_tree_list(NULL_TREE, StringTree("memory")));
    gasm* call = gimple_build_asm_vec(code.text, ToTrees(inputs), ToTrees({Operand("=&r", result)}),
                                      ToTrees(clobbers), nullptr);
    gimple_asm_set_volatile(call, true);
    Append(hook_, call);
    return result;
  }

  void Branch(const abi::Assembly& code, const std::vector<tree>& inputs) {
    tree label = build_tree_list(NULL_TREE, gimple_block_label(hook_));
    gasm* test = gimple_build_asm_vec(code.text, ToTrees(inputs), nullptr,
                                      ToTrees(ClobbersOf(code)), ToTrees({label}));
    gimple_asm_set_volatile(test, true);
    Append(test_, test);
  }

  const std::string& record_;
  location_t location_;
  basic_block test_;
  basic_block rest_;
  basic_block hook_;
};

void EmitValues(edge where, Hook hook, const ValueProbe& values, location_t location) {
  Probe probe(where, values.record, location);
  probe.TestHooked();
  for (const ValueWord& word : values.words) probe.HandOver(word);
  probe.CallHook(hook);
  make_single_succ_edge(probe.hook(), probe.rest(), EDGE_FALLTHRU);
}

}  // namespace

edge EdgeBefore(gimple* statement) {
  gimple_stmt_iterator previous = gsi_for_stmt(statement);
  gsi_prev(&previous);
  if (gsi_end_p(previous)) return split_block_after_labels(gimple_bb(statement));
  return split_block(gimple_bb(statement), gsi_stmt(previous));
}

edge EdgeAfter(gimple* statement) {
  basic_block block = gimple_bb(statement);
  return stmt_ends_bb_p(statement) ? find_fallthru_edge(block->succs)
                                   : split_block(block, statement);
}

basic_block NewBlock(basic_block neighbour) {
  basic_block block = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
  if (current_loops != nullptr) add_bb_to_loop(block, neighbour->loop_father);
  return block;
}

void EmitProbe(edge where, Hook hook, const std::string& record, location_t location,
               const ValueProbe& values) {
  Probe probe(where, record, location);
  if (hook == Hook::kEnter) {
    probe.TestEntry();
  } else {
    probe.TestHooked();
  }
  probe.CallHook(hook);
  edge back = make_single_succ_edge(probe.hook(), probe.rest(), EDGE_FALLTHRU);
  if (values.record.empty()) return;
  if (hook == Hook::kEnter) return EmitValues(back, Hook::kArguments, values, location);
  EmitValues(split_block_after_labels(probe.hook()), Hook::kResult, values, location);
}

void EmitTailCallChoice(edge where, const std::string& record, basic_block jump,
                        location_t location) {
  Probe probe(where, record, location);
  probe.TestHooked();
  jump->count = probe.rest()->count;
  move_block_after(jump, probe.usual()->src);
  redirect_edge_succ(probe.usual(), jump);

  tree wants_call = make_ssa_name(uint64_type_node);
  probe.Append(probe.hook(), gimple_build_assign(wants_call, probe.CallHook(Hook::kTail)));
  probe.Append(probe.hook(),
               gimple_build_cond(NE_EXPR, wants_call, build_zero_cst(uint64_type_node), NULL_TREE,
                                 NULL_TREE));
  edge to_call = make_edge(probe.hook(), probe.rest(), EDGE_TRUE_VALUE);
  to_call->probability = profile_probability::likely();
  make_edge(probe.hook(), jump, EDGE_FALSE_VALUE)->probability = to_call->probability.invert();
  probe.rest()->count = single_succ(probe.rest())->count = to_call->count();
}

}  // namespace callspan::gcc
