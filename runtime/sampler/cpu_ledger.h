// SPDX-License-Identifier: Apache-2.0
// Turns a thread's signals into samples that add up to its CPU clock.
//
// The task clock fires every interval, but stays silent if the thread is then in the kernel: a
// signal there would interrupt a system call. The CPU timer fires at the kernel's ticks only, but
// waits for the return to user code. So the intervals that the task clock skipped go to the ticks
// that fell in the kernel. Without a task clock, each tick takes all the time since the last.
#ifndef CALLSPAN_RUNTIME_SAMPLER_CPU_LEDGER_H_
#define CALLSPAN_RUNTIME_SAMPLER_CPU_LEDGER_H_

#include <stdint.h>

namespace callspan::runtime {

class CpuLedger {
 public:
  // `owed_ns` is time from elsewhere that this thread's first samples are to cover.
  void Open(uint64_t interval_ns, uint64_t cpu_ns, uint64_t owed_ns) {
    interval_ns_ = static_cast<int64_t>(interval_ns);
    paid_ns_ = static_cast<int64_t>(cpu_ns - owed_ns);
    paced_ = false;
  }

  // These take the thread's CPU clock, and return the number of samples.
  uint64_t OnTaskClock(uint64_t cpu_ns) {
    paced_ = true;
    beat_ns_ = static_cast<int64_t>(cpu_ns);
    return beat_ns_ - paid_ns_ >= interval_ns_ / 2 ? Pay(1) : 0;
  }

  uint64_t OnTick(uint64_t cpu_ns, bool in_kernel) {
    const auto now_ns = static_cast<int64_t>(cpu_ns);
    paced_ = paced_ && now_ns - beat_ns_ < kMaxSilenceNs;
    if (!paced_) return PayUpTo(now_ns);
    // The interval that is under way belongs to the task clock's next beat.
    return in_kernel ? PayUpTo(now_ns - (now_ns - beat_ns_) % interval_ns_) : 0;
  }

  // Leaves out time that was not the program's.
  void Waive(uint64_t ns) { paid_ns_ += static_cast<int64_t>(ns); }

  // Negative if samples have run ahead of the clock.
  int64_t UnpaidNs(uint64_t cpu_ns) const { return static_cast<int64_t>(cpu_ns) - paid_ns_; }
  bool paced() const { return paced_; }

 private:
  static constexpr int64_t kMaxSilenceNs = 100'000'000;

  uint64_t PayUpTo(int64_t cpu_ns) {
    const int64_t count = (cpu_ns - paid_ns_ + interval_ns_ / 2) / interval_ns_;
    return count > 0 ? Pay(count) : 0;
  }

  uint64_t Pay(int64_t count) {
    paid_ns_ += count * interval_ns_;
    return count;
  }

  int64_t interval_ns_ = 1;
  int64_t paid_ns_ = 0;
  int64_t beat_ns_ = 0;
  bool paced_ = false;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_CPU_LEDGER_H_
