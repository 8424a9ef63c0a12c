// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/function_table.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/text.h"
#include "tools/profile/labels.h"

namespace callspan {
namespace {

// Whether two source files may each have a function of this symbol. In the Itanium ABI, L marks
// internal linkage; an L that is part of a name does no harm here.
bool MayBeStatic(const std::string& symbol) {
  return !absl::StartsWith(symbol, "_Z") || absl::StrContains(symbol, 'L');
}

void SetNames(Function& function) {
  // In a name made of an address, as python3.11+0x5a6bd0 is, a dot starts no suffix of a clone.
  if (!function.is_span && absl::StrContains(function.symbol, "+0x")) {
    function.name = function.signature = function.symbol = ValidUtf8(function.symbol);
    return;
  }
  if (function.is_span) {
    function.name = function.symbol.empty() ? "(unnamed span)" : function.symbol;
  } else if (function.symbol.empty()) {
    function.name = absl::StrCat(BaseName(function.module), function.module.empty() ? "0x" : "+0x",
                                 absl::Hex(function.address));
  } else {
    function.name = select::ShortName(function.symbol);
  }
  function.name = ValidUtf8(function.name);
  function.signature = function.symbol.empty() || function.is_span
                           ? function.name
                           : ValidUtf8(select::Signature(function.symbol));
  function.symbol = ValidUtf8(function.symbol);
}

}  // namespace

std::string IdentityOf(const Function& function) {
  const absl::string_view separator("\0", 1);
  return absl::StrCat(function.is_span ? "span" : "", separator,
                      function.build_id.empty() ? function.module : function.build_id, separator,
                      function.symbol, separator, function.symbol.empty() ? function.address : 0,
                      separator, MayBeStatic(function.symbol) ? function.file : "");
}

FunctionId FunctionTable::Intern(Function function) {
  const auto [id, added] =
      ids_.try_emplace(IdentityOf(function), static_cast<FunctionId>(functions_.size()));
  if (added) {
    SetNames(function);
    functions_.push_back(std::move(function));
  }
  return id->second;
}

std::vector<Function> FunctionTable::Take() {
  AssignLabels(functions_);
  ids_ = {};
  return std::move(functions_);
}

}  // namespace callspan
