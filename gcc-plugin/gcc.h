// SPDX-License-Identifier: Apache-2.0
// GCC's headers. They must come in this order, and after the C++ library's, whose names they
// poison.
#ifndef CALLSPAN_GCC_PLUGIN_GCC_H_
#define CALLSPAN_GCC_PLUGIN_GCC_H_

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "plugin-policy/build_selection.h"
#include "plugin-policy/shared_records.h"
#include "plugin-policy/signature.h"

// clang-format off
#include <gcc-plugin.h>
#include <tree.h>
#include <memmodel.h>
#include <rtl.h>
#include <emit-rtl.h>
#include <explow.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimplify.h>
#include <ssa.h>
#include <tree-dfa.h>
#include <tree-cfg.h>
#include <tree-eh.h>
#include <tree-into-ssa.h>
#include <tree-pass.h>
#include <cfgloop.h>
#include <cgraph.h>
#include <context.h>
#include <attribs.h>
#include <calls.h>
#include <debug.h>
#include <diagnostic-core.h>
#include <except.h>
#include <file-prefix-map.h>
#include <fold-const.h>
#include <langhooks.h>
#include <output.h>
#include <toplev.h>
#include <varasm.h>
// clang-format on

namespace callspan::gcc {

#ifdef GCC_AARCH64_H
inline constexpr bool kIsX86 = false;
#else
inline constexpr bool kIsX86 = true;
#endif

// With its NUL, as GCC has the strings of C.
inline tree StringTree(const std::string& text) {
  return build_string(static_cast<int>(text.size() + 1), text.c_str());
}

inline bool HasAttribute(tree function, const char* name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(function)) != NULL_TREE;
}

inline void AddAttribute(tree function, const char* name, tree value = NULL_TREE) {
  DECL_ATTRIBUTES(function) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(function));
}

// Those of the current function.
inline std::vector<gimple*> StatementsWhere(bool (*wanted)(gimple*)) {
  std::vector<gimple*> statements;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      if (wanted(gsi_stmt(at))) statements.push_back(gsi_stmt(at));
    }
  }
  return statements;
}

inline std::string SymbolOf(tree declaration) {
  const char* name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(declaration));
  return name + (*name == '*' ? 1 : 0);
}

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_GCC_H_
