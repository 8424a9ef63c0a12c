// SPDX-License-Identifier: Apache-2.0
// `callspan tui`: the views of a recording, on screens that are browsed with keys.
#ifndef CALLSPAN_TOOLS_TUI_BROWSER_H_
#define CALLSPAN_TOOLS_TUI_BROWSER_H_

#include "absl/status/statusor.h"
#include "tools/recording/warnings.h"
#include "tools/tui/views.h"

namespace callspan::tui {

// `first` has been read. Returns when the user quits, with the warnings of what was last shown. A
// job may then still be running on another thread, so the process should end without destructors.
absl::StatusOr<Warnings> Browse(RecordingView first, SortKey sort, const SourceMap& source_map);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_BROWSER_H_
