// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/split_functions.h"

#include "gcc-plugin/function_filter.h"

// From ipa-inline.h, which needs other headers in each release.
// NOLINTNEXTLINE(readability-identifier-naming)
bool inline_call(cgraph_edge* call, bool update_original, vec<cgraph_edge*>* new_calls,
                 int* overall_size, bool update_summary, bool* callee_removed = nullptr);

namespace callspan::gcc {
namespace {

bool CallsOwnPart(cgraph_edge* call) {
  cgraph_node* callee = call->callee->ultimate_alias_target();
  if (!callee->split_part || call->inline_failed == CIF_OK ||
      cgraph_inline_failed_type(call->inline_failed) == CIF_FINAL_ERROR) {
    return false;
  }
  const std::optional<SourceFunction> head = SourceOf(call->caller->decl);
  const std::optional<SourceFunction> part = SourceOf(callee->decl);
  return head && part && head->symbol == part->symbol && head->shared_name == part->shared_name;
}

}  // namespace

void RejoinSplitFunctions() {
  std::vector<cgraph_edge*> calls;
  cgraph_node* node = nullptr;
  FOR_EACH_DEFINED_FUNCTION(node) {
    if (node->inlined_to != nullptr || node->split_part) continue;
    for (cgraph_edge* call = node->callees; call != nullptr; call = call->next_callee) {
      if (CallsOwnPart(call)) calls.push_back(call);
    }
  }
  for (cgraph_edge* call : calls) inline_call(call, true, nullptr, nullptr, true);
}

}  // namespace callspan::gcc
