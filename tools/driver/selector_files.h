// SPDX-License-Identifier: Apache-2.0
// Makes a build notice that a file of selectors has changed, though no argument has.
#ifndef CALLSPAN_TOOLS_DRIVER_SELECTOR_FILES_H_
#define CALLSPAN_TOOLS_DRIVER_SELECTOR_FILES_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/driver/build_options.h"
#include "tools/driver/words.h"

namespace callspan::driver {

struct SelectorFiles {
  // Also refuses a malformed selector, before the compiler starts.
  static absl::StatusOr<SelectorFiles> Read(const BuildOptions& options);

  // For Clang: the files go into its dependency output, and a compiler cache that runs below the
  // wrapper sees an argument change.
  Words ClangFlags() const;

  // For a compiler cache that runs above the wrapper, and knows only what -E prints. It hashes the
  // text, and watches each file that a line marker names.
  std::string LineMarkers() const;

  Words paths;
  uint32_t checksum = 0;
};

// A list of selectors that means the same to every process of a run. Files get absolute paths. If
// one is a pipe, or with `spell_out`, their selectors take their place. A bad list is left as it is
// where it can be read again.
absl::StatusOr<std::string> PinSelectorFiles(const std::string& value, bool spell_out);

}  // namespace callspan::driver

#endif  // CALLSPAN_TOOLS_DRIVER_SELECTOR_FILES_H_
