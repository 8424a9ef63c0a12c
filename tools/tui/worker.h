// SPDX-License-Identifier: Apache-2.0
// A thread for all work that grows with the recording, so that keys are answered meanwhile.
//
// Jobs run one at a time and in order. They may add warnings to a profile, which the main thread
// therefore reads only while the worker is idle; no one changes the rest of a profile.
#ifndef CALLSPAN_TOOLS_TUI_WORKER_H_
#define CALLSPAN_TOOLS_TUI_WORKER_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>

namespace callspan::tui {

class Worker {
 public:
  Worker();
  // Does not wait for a job that is running.
  ~Worker();

  // Calls `work` on the worker's thread, and later, in Collect, `use` with its result. An owner has
  // one job at a time: a new one cancels the last. `work` must own all that it uses.
  template <typename Work, typename Use>
  void Run(const void* owner, Work work, Use use) {
    Submit(owner, [work = std::move(work), use = std::move(use)]() -> Delivery {
      return
          [use, result = std::make_shared<decltype(work())>(work())] { use(std::move(*result)); };
    });
  }
  void Cancel(const void* owner);

  // Delivers the results that are ready, waiting until `deadline` for one. Returns whether any was.
  bool Collect(std::chrono::steady_clock::time_point deadline);

  bool IsBusyFor(const void* owner) const { return awaited_.contains(owner); }
  bool idle() const { return unfinished_ == 0; }

 private:
  using Delivery = std::function<void()>;
  struct Queues;

  void Submit(const void* owner, std::function<Delivery()> job);

  std::shared_ptr<Queues> queues_;
  std::map<const void*, uint64_t> awaited_;  // The number of each owner's job.
  uint64_t next_number_ = 0;
  size_t unfinished_ = 0;  // Including those that were cancelled while they ran.
};

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_WORKER_H_
