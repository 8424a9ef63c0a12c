// SPDX-License-Identifier: Apache-2.0
// Files of selectors, which a build must watch, and which may be read from other directories.
#ifndef CALLSPAN_TOOLS_COMPILE_SELECTOR_FILES_H_
#define CALLSPAN_TOOLS_COMPILE_SELECTOR_FILES_H_

#include <string>

#include "absl/status/statusor.h"
#include "runtime/select/selector_list.h"
#include "tools/compile/build_options.h"
#include "tools/process/words.h"

namespace callspan {

struct SelectorFiles {
  // Also refuses a malformed selector, before the compiler starts.
  static absl::StatusOr<SelectorFiles> Read(const BuildOptions& options);

  // For Clang: the files go into its dependency output, and a compiler cache that runs below the
  // wrapper sees an argument change.
  Words ClangFlags() const;

  // For a compiler cache that runs above the wrapper, and knows only what -E prints. It hashes the
  // text, and watches each file that a line marker names.
  std::string LineMarkers() const;

  // Makes the paths, and the options that they were read from, hold in any directory.
  absl::Status Pin(BuildOptions& options);

  Words paths;
  uint32_t checksum = 0;
};

// `value`, which was parsed as `list`, in a form that means the same in any process and directory.
// Files get absolute paths. Where that is not enough, or with `spell_out`, their selectors take
// their place.
absl::StatusOr<std::string> PinSelectors(const std::string& value, const select::SelectorList& list,
                                         bool spell_out);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_SELECTOR_FILES_H_
