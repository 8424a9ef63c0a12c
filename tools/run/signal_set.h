// SPDX-License-Identifier: Apache-2.0
// A set of one signal.
#ifndef CALLSPAN_TOOLS_RUN_SIGNAL_SET_H_
#define CALLSPAN_TOOLS_RUN_SIGNAL_SET_H_

#include <signal.h>

namespace callspan {

inline sigset_t SetOf(int signal) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  return only;
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_SIGNAL_SET_H_
