// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_PAGE_SHELL_H_
#define CALLSPAN_TOOLS_PAGE_SHELL_H_

#include "absl/strings/string_view.h"

namespace callspan::page {

// The page without its data, as bundle.js built it; empty in a build without Node.js.
absl::string_view Shell();

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_SHELL_H_
