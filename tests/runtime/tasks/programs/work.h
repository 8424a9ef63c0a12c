// SPDX-License-Identifier: Apache-2.0
// Functions that show in a recording, and a pool of one thread.
#ifndef CALLSPAN_TESTS_RUNTIME_TASKS_PROGRAMS_WORK_H_
#define CALLSPAN_TESTS_RUNTIME_TASKS_PROGRAMS_WORK_H_

#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#define TRACED extern "C" __attribute__((noinline))

TRACED inline void parse() { asm volatile(""); }
TRACED inline void reply() { asm volatile("nop"); }
TRACED inline void nap(int ms) {
  usleep(ms * 1000);
  asm volatile("");
}

class Pool {
 public:
  ~Pool() {
    Post(nullptr);
    thread_.join();
  }

  void Post(std::function<void()> job) {
    const std::lock_guard<std::mutex> lock(mutex_);
    jobs_.push_back(std::move(job));
    changed_.notify_one();
  }

  void Drain() {
    std::promise<void> done;
    Post([&] { done.set_value(); });
    done.get_future().wait();
  }

 private:
  std::function<void()> Next() {
    std::unique_lock<std::mutex> lock(mutex_);
    changed_.wait(lock, [&] { return !jobs_.empty(); });
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::thread thread_{[this] {
    while (const std::function<void()> job = Next()) job();
  }};
};

#endif  // CALLSPAN_TESTS_RUNTIME_TASKS_PROGRAMS_WORK_H_
