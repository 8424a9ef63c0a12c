// SPDX-License-Identifier: Apache-2.0
// One self-contained HTML file with every view of a profile.
#ifndef CALLSPAN_TOOLS_PAGE_PAGE_H_
#define CALLSPAN_TOOLS_PAGE_PAGE_H_

#include <cstdint>
#include <cstdio>

#include "absl/status/statusor.h"
#include "tools/load/load_options.h"
#include "tools/page/page_options.h"
#include "tools/profile/profile.h"

namespace callspan::page {

// Splits the profile by thread, so that the page can filter by thread, unless that is too large.
ViewOptions ViewForPage(ViewOptions options);

// Returns the size of the page.
absl::StatusOr<uint64_t> WritePage(Profile& profile, const PageOptions& options, std::FILE* out);

}  // namespace callspan::page

#endif  // CALLSPAN_TOOLS_PAGE_PAGE_H_
