// SPDX-License-Identifier: Apache-2.0
#include "tools/page/shell.h"

asm(".pushsection .rodata\n"
    "callspan_page_shell: .incbin \"" CALLSPAN_PAGE_SHELL
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char callspan_page_shell[];

namespace callspan::page {

absl::string_view Shell() { return callspan_page_shell; }

}  // namespace callspan::page
