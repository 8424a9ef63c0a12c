// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/call_probes.h"

#include "gcc-plugin/coroutines.h"
#include "gcc-plugin/function_records.h"
#include "gcc-plugin/line_probes.h"
#include "gcc-plugin/personalities.h"
#include "gcc-plugin/probe_emitter.h"
#include "gcc-plugin/tail_calls.h"
#include "plugin-policy/resuming_calls.h"

namespace callspan::gcc {
namespace {

std::optional<Hook> HookAfter(const gcall* call) {
  if (gimple_call_must_tail_p(call)) return std::nullopt;
  tree callee = gimple_call_fndecl(call);
  return policy::HookAfterCall(callee != NULL_TREE ? SymbolOf(callee) : "",
                               (gimple_call_flags(call) & ECF_RETURNS_TWICE) != 0 ||
                                   gimple_call_builtin_p(call, BUILT_IN_SETJMP_RECEIVER));
}

bool CallsFunctionHook(const gcall* call) {
  tree callee = gimple_call_fndecl(call);
  return callee != NULL_TREE && SymbolOf(callee) == "__cyg_profile_func_enter";
}

// Where a function's probes go, found before any block is split.
struct Sites {
  std::vector<gimple*> returns;
  std::vector<gimple*> line_marks;
  std::vector<gcall*> tail_calls;
  std::vector<gcall*> resuming_calls;
  bool has_function_hooks = false;
};

Sites FindSites() {
  Sites sites;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple* statement = gsi_stmt(at);
      if (is_a<greturn*>(statement) || gimple_call_builtin_p(statement, BUILT_IN_RETURN)) {
        sites.returns.push_back(statement);
      }
      if (IsLineMark(statement)) sites.line_marks.push_back(statement);
      auto* call = dyn_cast<gcall*>(statement);
      if (call == nullptr) continue;
      if (gimple_call_tail_p(call)) sites.tail_calls.push_back(call);
      if (HookAfter(call)) sites.resuming_calls.push_back(call);
      sites.has_function_hooks |= CallsFunctionHook(call);
    }
  }
  return sites;
}

// In code that is not optimised, a debugger stops after the prologue, and shows the line there.
location_t EntryLocation() {
  basic_block first = single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun));
  for (gimple_stmt_iterator at = gsi_start_bb(first); optimize == 0 && !gsi_end_p(at);
       gsi_next(&at)) {
    if (gimple_has_location(gsi_stmt(at))) return gimple_location(gsi_stmt(at));
  }
  return cfun->function_start_locus;
}

}  // namespace

void AddProbes(const SourceFunction& function) {
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  const std::string record = RecordForFunction(function);
  const std::string values = RecordForValues(function);
  const Sites sites = FindSites();
  const location_t entry = EntryLocation();
  if (sites.has_function_hooks) EmitSpareHooksMark();
  ReplacePersonality(function.is_cxx);
  for (gcall* call : sites.tail_calls) PreserveTailCall(call, record);
  for (gimple* exit : sites.returns) {
    EmitProbe(EdgeBefore(exit), Hook::kExit, record, gimple_location(exit),
              ResultProbe(function.signature, values, exit));
  }
  for (gcall* call : sites.resuming_calls) {
    edge after = EdgeAfter(call);
    if (after == nullptr) continue;
    EmitProbe(after, *HookAfter(call), abi::kModuleSymbol, gimple_location(call));
  }
  for (gimple* mark : sites.line_marks) ExpandLineMark(mark, function);
  EmitProbe(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), Hook::kEnter, record, entry,
            ArgumentsProbe(function.signature, values));
  ReportCoroutineRuns();
  if (current_loops != nullptr) loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(cfun);
}

}  // namespace callspan::gcc
