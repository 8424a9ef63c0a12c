// SPDX-License-Identifier: Apache-2.0
#include "plugin-policy/resuming_calls.h"

#include <algorithm>

namespace callspan::policy {
namespace {

// Compilers know that these return twice, but not under -fno-builtin.
constexpr std::string_view kRejoining[] = {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp",
                                           "vfork"};
constexpr std::string_view kSwitching[] = {
    "getcontext", "swapcontext", "acosw",         "co_switch",
    "coctx_swap", "_mco_switch", "coro_transfer", "libucontext_swapcontext"};
// Boost.Context, which many libraries carry under a prefix or in a namespace.
constexpr std::string_view kSwitchingParts[] = {"jump_fcontext", "ontop_fcontext"};

}  // namespace

std::optional<Hook> HookAfterCall(std::string_view symbol, bool returns_twice) {
  if (std::ranges::count(kSwitching, symbol) != 0 ||
      std::ranges::any_of(kSwitchingParts, [&](std::string_view part) {
        return symbol.find(part) != std::string_view::npos;
      })) {
    return Hook::kSwitched;
  }
  if (returns_twice || std::ranges::count(kRejoining, symbol) != 0) return Hook::kRejoined;
  return std::nullopt;
}

}  // namespace callspan::policy
