// SPDX-License-Identifier: Apache-2.0
// A signal does not say whether it was sent to one process or to many. The witness is an idle child
// of `callspan run` whose pid nobody knows: a signal that reaches it too went to the whole process
// group or service, and so to the program. The witness also acts for `run` where that cannot,
// because it is stopped or has been killed.
#ifndef CALLSPAN_TOOLS_RUN_SIGNAL_WITNESS_H_
#define CALLSPAN_TOOLS_RUN_SIGNAL_WITNESS_H_

#include <signal.h>
#include <sys/types.h>

#include <optional>

namespace callspan {

class SignalWitness {
 public:
  // All signals must be blocked. If this process is killed, the witness kills `program`.
  explicit SignalWitness(pid_t program);
  SignalWitness(const SignalWitness&) = delete;
  SignalWitness& operator=(const SignalWitness&) = delete;
  ~SignalWitness();

  pid_t pid() const { return pid_; }

  // Whether the witness got the signal too, from the same sender. Nothing if the witness is gone.
  std::optional<bool> AlsoGot(const siginfo_t& info) const;

  // While this is on, the witness continues this process as soon as the program is not stopped.
  void WatchStoppedProgram(bool on) const;

 private:
  pid_t pid_ = -1;
  int socket_ = -1;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_SIGNAL_WITNESS_H_
