// SPDX-License-Identifier: Apache-2.0
#include "gcc-plugin/personalities.h"

#include "plugin-policy/personality_needs.h"
#include "runtime/abi/probes.h"

namespace callspan::gcc {
namespace {

bool MayThrow() {
  return !StatementsWhere([](gimple* statement) {
            return stmt_can_throw_external(cfun, statement);
          }).empty();
}

void AskForWhatItCalls(const char* replaced) {
  fputs(plugin::PersonalityNeeds(replaced).c_str(), asm_out_file);
}

// GCC names no personality for a function without landing pads, so the assembler is told.
void AddPassingPersonality() {
  constexpr char kRelativeAddress[] = "0x1b";  // DW_EH_PE_pcrel | DW_EH_PE_sdata4
  const std::string name = abi::kPassingPersonality;
  const std::string text =
      ".hidden " + name + "\n\t.cfi_personality " + kRelativeAddress + ", " + name;
  gasm* directive = gimple_build_asm_vec(text.c_str(), nullptr, nullptr, nullptr, nullptr);
  gimple_asm_set_volatile(directive, true);
  gsi_insert_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), directive);
  AskForWhatItCalls(nullptr);
}

}  // namespace

void ReplacePersonality(bool is_cxx) {
  // Without the assembler's directives, a whole object has one personality.
  if (!dwarf2out_do_cfi_asm()) return;
  if (function_needs_eh_personality(cfun) == eh_personality_none) {
    if (is_cxx && !TREE_NOTHROW(current_function_decl) && MayThrow()) AddPassingPersonality();
    return;
  }
  tree own = DECL_FUNCTION_PERSONALITY(current_function_decl);
  if (own == NULL_TREE) own = lang_hooks.eh_personality();
  for (const abi::Personality& personality : abi::kPersonalities) {
    if (SymbolOf(own) != personality.replaces) continue;
    DECL_FUNCTION_PERSONALITY(current_function_decl) =
        build_fn_decl(personality.symbol, TREE_TYPE(own));
    AskForWhatItCalls(personality.replaces);
  }
}

}  // namespace callspan::gcc
