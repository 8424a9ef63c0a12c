// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_CLI_PROGRESS_H_
#define CALLSPAN_TOOLS_CLI_PROGRESS_H_

#include <atomic>
#include <string>
#include <thread>

namespace callspan::cli {

// While it lives, and once two seconds have passed, a line on the terminal says what is going on.
// Without a terminal it does nothing.
class Progress {
 public:
  explicit Progress(std::string activity);

  // If this is never called, only the time is shown.
  void Set(double fraction) { fraction_.store(fraction, std::memory_order_relaxed); }

 private:
  void Show(const std::stop_token& stop) const;

  const std::string activity_;
  std::atomic<double> fraction_ = -1;
  std::jthread thread_;
};

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_PROGRESS_H_
