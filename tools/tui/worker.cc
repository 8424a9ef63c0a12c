// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/worker.h"

#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <thread>

namespace callspan::tui {

struct Worker::Queues {
  struct Job {
    const void* owner;
    uint64_t number;
    std::function<Delivery()> work;
    Delivery delivery = {};
  };

  void Serve() {
    // Signals, such as that of a resize, must wake the thread that waits for keys.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [&] { return closed || !waiting.empty(); });
      if (closed) return;
      Job job = std::move(waiting.front());
      waiting.pop_front();
      lock.unlock();
      job.delivery = std::exchange(job.work, nullptr)();
      lock.lock();
      finished.push_back(std::move(job));
      changed.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Job> waiting;
  std::deque<Job> finished;
  bool closed = false;
};

Worker::Worker() : queues_(std::make_shared<Queues>()) {
  std::thread([queues = queues_] { queues->Serve(); }).detach();
}

Worker::~Worker() {
  const std::scoped_lock lock(queues_->mutex);
  queues_->closed = true;
  queues_->changed.notify_all();
}

void Worker::Cancel(const void* owner) {
  awaited_.erase(owner);
  const std::scoped_lock lock(queues_->mutex);
  unfinished_ -=
      std::erase_if(queues_->waiting, [&](const Queues::Job& job) { return job.owner == owner; });
}

void Worker::Submit(const void* owner, std::function<Delivery()> job) {
  Cancel(owner);
  awaited_[owner] = ++next_number_;
  ++unfinished_;
  const std::scoped_lock lock(queues_->mutex);
  queues_->waiting.push_back({owner, next_number_, std::move(job)});
  queues_->changed.notify_all();
}

bool Worker::Collect(std::chrono::steady_clock::time_point deadline) {
  std::deque<Queues::Job> finished;
  {
    std::unique_lock lock(queues_->mutex);
    queues_->changed.wait_until(lock, deadline,
                                [&] { return idle() || !queues_->finished.empty(); });
    finished.swap(queues_->finished);
  }
  unfinished_ -= finished.size();
  for (const Queues::Job& job : finished) {
    const auto awaited = awaited_.find(job.owner);
    if (awaited == awaited_.end() || awaited->second != job.number) continue;
    awaited_.erase(awaited);
    job.delivery();
  }
  return !finished.empty();
}

}  // namespace callspan::tui
