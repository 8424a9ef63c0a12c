// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/stop_signals.h"

#include "absl/time/time.h"

namespace callspan::attach {

StopSignals::StopSignals() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  // Under nohup it is ignored, but would be queued all the same if it were blocked.
  struct sigaction hangup = {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals_, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

bool StopSignals::Await(uint64_t ns) {
  const timespec time = absl::ToTimespec(absl::Nanoseconds(ns));
  has_come_ = has_come_ || sigtimedwait(&signals_, nullptr, &time) > 0;
  return has_come_;
}

}  // namespace callspan::attach
