// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/progress.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "absl/strings/str_format.h"

namespace callspan::cli {
namespace {

constexpr auto kDelay = std::chrono::seconds(2);
constexpr auto kRedrawInterval = std::chrono::milliseconds(200);

}  // namespace

Progress::Progress(std::string activity) : activity_(std::move(activity)) {
  if (isatty(STDERR_FILENO) == 0) return;
  thread_ = std::jthread([this](const std::stop_token& stop) { Show(stop); });
}

void Progress::Show(const std::stop_token& stop) const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  const auto start = std::chrono::steady_clock::now();
  size_t width = 0;
  for (auto due = start + kDelay;
       !stopped.wait_until(lock, stop, due, [&] { return stop.stop_requested(); });
       due += kRedrawInterval) {
    const double fraction = fraction_.load(std::memory_order_relaxed);
    const std::string line =
        absl::StrFormat("callspan: %s, %d s%s", activity_, (due - start) / std::chrono::seconds(1),
                        fraction < 0 ? "" : absl::StrFormat(", %.0f%%", 100 * fraction));
    width = std::max(width, line.size());
    absl::FPrintF(stderr, "\r%-*s", width, line);
  }
  if (width != 0) absl::FPrintF(stderr, "\r%*s\r", width, "");
}

}  // namespace callspan::cli
