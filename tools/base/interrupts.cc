// SPDX-License-Identifier: Apache-2.0
#include "tools/base/interrupts.h"

#include <unistd.h>

#include <climits>
#include <csignal>

namespace callspan {

void RemoveIfInterrupted(const std::string& unfinished, const std::string& placeholder) {
  static char unfinished_path[PATH_MAX];
  static char placeholder_path[PATH_MAX];
  placeholder_path[placeholder.copy(placeholder_path, PATH_MAX - 1)] = '\0';
  unfinished_path[unfinished.copy(unfinished_path, PATH_MAX - 1)] = '\0';
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(number, [](int received) {
      if (unlink(unfinished_path) == 0) unlink(placeholder_path);
      std::signal(received, SIG_DFL);
      std::raise(received);
    });
    if (before == SIG_IGN) std::signal(number, SIG_IGN);
  }
  // Going over `ulimit -f` is then an error like any other.
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace callspan
