// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/line_probes.h"

#include "gcc-plugin/function_records.h"
#include "gcc-plugin/probe_emitter.h"

namespace callspan::gcc {
namespace {

// A number follows, which keeps marks from being merged. The location of a mark gives its line.
constexpr std::string_view kMarkPrefix = "# callspan line ";
constexpr char kMarkedAttribute[] = "callspan lines";

class Marker {
 public:
  void MarkFunction() {
    gimple_seq body = gimple_body(current_function_decl);
    gimple_seq* statements = gimple_bind_body_ptr(as_a<gbind*>(gimple_seq_first_stmt(body)));
    // The line of the opening brace counts the calls.
    const location_t start = cfun->function_start_locus != UNKNOWN_LOCATION
                                 ? cfun->function_start_locus
                                 : DECL_SOURCE_LOCATION(current_function_decl);
    gimple* first = MarkFor(start);
    MarkSequence(statements);
    gimple_stmt_iterator top = gsi_start(*statements);
    if (first != nullptr) gsi_insert_before_without_update(&top, first, GSI_SAME_STMT);
  }

 private:
  // Null if the location only continues the current line.
  gimple* MarkFor(location_t location) {
    const expanded_location place = expand_location(location);
    if (place.line == 0 || (place.line == current_.line && place.file == current_.file)) {
      return nullptr;
    }
    current_ = place;
    const std::string text = std::string(kMarkPrefix) + std::to_string(count_++);
    gasm* mark = gimple_build_asm_vec(text.c_str(), nullptr, nullptr, nullptr, nullptr);
    gimple_asm_set_volatile(mark, true);
    gimple_set_location(mark, location);
    return mark;
  }

  // Marks code that control reaches from elsewhere than the statement before it.
  void MarkBranch(gimple_seq* statements) {
    current_ = {};
    MarkSequence(statements);
    current_ = {};
  }

  void MarkSequence(gimple_seq* statements) {
    for (gimple_stmt_iterator at = gsi_start(*statements); !gsi_end_p(at); gsi_next(&at)) {
      gimple* statement = gsi_stmt(at);
      MarkInside(statement);
      if (!DoesWork(statement)) continue;
      gimple* mark = MarkFor(gimple_location(statement));
      if (mark != nullptr) gsi_insert_before_without_update(&at, mark, GSI_SAME_STMT);
      // A mark after it would keep one coroutine from resuming the next with a jump.
      const auto* call = dyn_cast<gcall*>(statement);
      if (call != nullptr && gimple_call_tail_p(call) && !gsi_one_before_end_p(at)) gsi_next(&at);
    }
  }

  void MarkInside(gimple* statement) {
    switch (gimple_code(statement)) {
      case GIMPLE_LABEL:
        current_ = {};
        break;
      case GIMPLE_BIND:
        MarkSequence(gimple_bind_body_ptr(as_a<gbind*>(statement)));
        break;
      case GIMPLE_TRY:
        MarkSequence(gimple_try_eval_ptr(statement));
        MarkBranch(gimple_try_cleanup_ptr(statement));
        break;
      case GIMPLE_CATCH:
        MarkBranch(gimple_catch_handler_ptr(as_a<gcatch*>(statement)));
        break;
      case GIMPLE_OMP_FOR:
        // GCC expects nothing between the parts of a combined loop.
        if (gimple_omp_for_combined_p(statement)) break;
        [[fallthrough]];
      case GIMPLE_OMP_PARALLEL:
      case GIMPLE_OMP_TASK:
      case GIMPLE_OMP_CRITICAL:
      case GIMPLE_OMP_SINGLE:
        MarkBranch(gimple_omp_body_ptr(statement));
        break;
      default:
        break;
    }
  }

  // False for the statements that only keep track of scopes and exception handlers.
  static bool DoesWork(const gimple* statement) {
    switch (gimple_code(statement)) {
      case GIMPLE_ASSIGN:
        return !gimple_clobber_p(statement);
      case GIMPLE_CALL: {
        tree callee = gimple_call_fndecl(statement);
        return !gimple_call_internal_p(statement) &&
               !gimple_call_builtin_p(statement, BUILT_IN_STACK_RESTORE) &&
               !gimple_call_builtin_p(statement, BUILT_IN_EH_POINTER) &&
               (callee == NULL_TREE || !SymbolOf(callee).starts_with("__cxa_"));
      }
      case GIMPLE_ASM:
      case GIMPLE_COND:
      case GIMPLE_GOTO:
      case GIMPLE_RETURN:
      case GIMPLE_SWITCH:
        return true;
      default:
        return false;
    }
  }

  expanded_location current_ = {};
  int count_ = 0;
};

std::string_view TextOf(const gimple* statement) {
  const auto* assembly = dyn_cast<const gasm*>(statement);
  return assembly != nullptr ? gimple_asm_string(assembly) : "";
}

}  // namespace

void AddLineMarks() {
  // Inlined, its lines would count as lines of the caller.
  DECL_UNINLINABLE(current_function_decl) = 1;
  AddAttribute(current_function_decl, "noinline");
  AddAttribute(current_function_decl, kMarkedAttribute);
  Marker().MarkFunction();
}

bool HasLineMarks(tree function) { return HasAttribute(function, kMarkedAttribute); }

bool IsLineMark(const gimple* statement) { return TextOf(statement).starts_with(kMarkPrefix); }

void ExpandLineMark(gimple* mark, const SourceFunction& function) {
  const location_t location = gimple_location(mark);
  const expanded_location place = expand_location(location);
  const std::string key(TextOf(mark).substr(kMarkPrefix.size()));
  EmitProbe(EdgeBefore(mark), Hook::kLine,
            RecordForLine(function, key, PathOf(place.file), place.line), location);
}

}  // namespace callspan::gcc
