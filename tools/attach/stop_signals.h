// SPDX-License-Identifier: Apache-2.0
// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that the recording is still written.
#ifndef CALLSPAN_TOOLS_ATTACH_STOP_SIGNALS_H_
#define CALLSPAN_TOOLS_ATTACH_STOP_SIGNALS_H_

#include <signal.h>

#include <cstdint>

namespace callspan::attach {

class StopSignals {
 public:
  // Blocks them for good: one that comes after the first must not cut the writing short.
  StopSignals();

  // Sleeps for at most that long. Returns whether one has come, then or before.
  bool Await(uint64_t ns);

 private:
  sigset_t signals_ = {};
  bool has_come_ = false;
};

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_STOP_SIGNALS_H_
