// SPDX-License-Identifier: Apache-2.0
// A project may have flags for another tracer or profiler. Beside callspan's probes, those would
// count each call twice, or take the probes away.
#ifndef CALLSPAN_TOOLS_COMPILE_OWN_INSTRUMENTATION_H_
#define CALLSPAN_TOOLS_COMPILE_OWN_INSTRUMENTATION_H_

#include <string>

#include "tools/compile/build_options.h"
#include "tools/process/words.h"

namespace callspan {

struct OwnInstrumentation {
  static OwnInstrumentation In(const Words& expanded_words);

  bool hooks = false;   // -finstrument-functions, before or after inlining.
  bool sleds = false;   // -fxray-instrument.
  bool mcount = false;  // -pg. Clang keeps one entry call for a function, and this one wins.
};

// Whether the wrapper must leave out this flag of the project's, for the front end to count each
// call once.
bool ConflictsWith(Frontend frontend, const std::string& flag);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_OWN_INSTRUMENTATION_H_
