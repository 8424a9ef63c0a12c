// SPDX-License-Identifier: Apache-2.0
// Accounts for the time of each thread that is sampled from outside. Samples cover the time that it
// runs; looks at /proc find its waits, and the CPU time that no sample saw.
#ifndef CALLSPAN_TOOLS_ATTACH_THREAD_ACCOUNTS_H_
#define CALLSPAN_TOOLS_ATTACH_THREAD_ACCOUNTS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/format/records.h"
#include "tools/attach/perf_events.h"
#include "tools/attach/stack_store.h"
#include "tools/attach/task_use.h"

namespace callspan::attach {

class ThreadAccounts {
 public:
  // The threads that exist are accounted for from now on, and later ones from their birth.
  ThreadAccounts(uint32_t pid, uint64_t interval_ns, bool samples_waits, SampleFile& file,
                 StackStore& stacks);

  void AddSample(const PerfSample& sample);

  // Finds new and ended threads, and samples those that wait.
  void Look();

  // Writes the threads' records, and returns what the process has used.
  format::ResourceUse Finish();

 private:
  struct Account {
    size_t record = 0;   // An index of records_.
    uint32_t frame = 0;  // The root of its stacks.
    uint64_t sample_count = 0;
    std::optional<uint32_t> running_frame = {};  // Of its latest sample.
    std::optional<uint32_t> blocked_frame = {};  // Good until it has run again.
    SchedulerTimes first_times = {};
    SchedulerTimes times = {};  // At the latest look.
    uint64_t look_ns = 0;
    // Blocked time that no look has found. The kernel's figures lag, so it may be negative.
    int64_t unexplained_ns = 0;
    uint64_t blocked_ns = 0;  // This and the next: waits that are yet to make a whole sample.
    uint64_t preempted_ns = 0;
    format::ResourceUse first_use = {};
    format::ResourceUse stored_use = {};  // Its part of its record's.
    uint64_t description_ns = 0;
  };

  Account& AccountOf(uint32_t tid, uint64_t birth_ns);
  size_t TakeRecord(uint32_t tid, uint64_t birth_ns);
  void Describe(uint32_t tid, Account& account);
  bool LookAt(uint32_t tid, Account& account);
  void SampleWaits(uint32_t tid, Account& account, uint64_t elapsed_ns);
  void AddUnsampled(uint32_t thread_frame, uint64_t cpu_ns, uint64_t covered_count,
                    uint64_t time_ns);
  void Close(Account& account);

  const uint32_t pid_;
  const uint64_t interval_ns_;
  const bool samples_waits_;
  SampleFile& file_;
  StackStore& stacks_;
  std::map<uint32_t, Account> accounts_;  // By tid.
  std::vector<format::ThreadRecord> records_;
  std::vector<size_t> ended_records_;
  uint64_t look_ns_;
  uint64_t running_count_ = 0;  // Of all threads, with the intervals that are [unsampled].
  const uint64_t first_cpu_ns_;
  uint64_t cpu_ns_;
  const format::ResourceUse first_use_;
  format::ResourceUse use_;
};

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_THREAD_ACCOUNTS_H_
