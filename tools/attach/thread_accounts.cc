// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/thread_accounts.h"

#include <algorithm>
#include <cstring>

#include "tools/base/arithmetic.h"
#include "tools/recording/looks.h"
#include "tools/recording/proc_files.h"

namespace callspan::attach {
namespace {

// As in the runtime: later threads share the records of those that have ended.
constexpr size_t kMostSeparateThreads = 1024;
constexpr uint64_t kDescriptionPeriodNs = 250'000'000;
// More than the kernel's figures lag behind a thread's samples, or ahead of them.
constexpr uint64_t kLongestLagNs = 20'000'000;

}  // namespace

ThreadAccounts::ThreadAccounts(uint32_t pid, uint64_t interval_ns, bool samples_waits,
                               SampleFile& file, StackStore& stacks)
    : pid_(pid),
      interval_ns_(interval_ns),
      samples_waits_(samples_waits),
      file_(file),
      stacks_(stacks),
      look_ns_(MonotonicNowNs()),
      first_cpu_ns_(ReadProcessCpuNs(pid).value_or(0)),
      cpu_ns_(first_cpu_ns_),
      first_use_(ReadProcessUse(pid).value_or(format::ResourceUse{})),
      use_(first_use_) {
  for (const uint32_t tid : NumberedEntries(ProcPath(pid, "task"))) {
    Account& account = AccountOf(tid, MonotonicNowNs());
    account.first_times = account.times = ReadSchedulerTimes(pid, tid).value_or(SchedulerTimes{});
    account.first_use = ReadThreadUse(pid, tid).value_or(format::ResourceUse{});
  }
}

size_t ThreadAccounts::TakeRecord(uint32_t tid, uint64_t birth_ns) {
  if (records_.size() >= kMostSeparateThreads && !ended_records_.empty()) {
    const size_t index = ended_records_.back();
    ended_records_.pop_back();
    records_[index].flags = format::kThreadPooled;
    ++records_[index].thread_count;
    file_.NoteAnomaly(format::Anomaly::kThreadsPooled);
    return index;
  }
  format::ThreadRecord& record = records_.emplace_back();
  record.tree = static_cast<uint32_t>(records_.size());
  record.tid = tid;
  record.thread_count = 1;
  record.start_ticks = record.end_ticks = birth_ns;
  return records_.size() - 1;
}

ThreadAccounts::Account& ThreadAccounts::AccountOf(uint32_t tid, uint64_t birth_ns) {
  const auto [known, is_new] = accounts_.try_emplace(tid);
  Account& account = known->second;
  if (!is_new) return account;
  account.record = TakeRecord(tid, birth_ns);
  account.frame = file_.ThreadFrame(records_[account.record].tree);
  account.look_ns = birth_ns;
  return account;
}

void ThreadAccounts::AddSample(const PerfSample& sample) {
  Account& account = AccountOf(sample.tid, std::max(look_ns_, sample.time_ns - interval_ns_));
  account.running_frame = stacks_.AddRunning(account.frame, sample.tid, sample.snapshot);
  file_.AddInterruption(account.frame, *account.running_frame, sample.time_ns);
  ++account.sample_count;
  ++running_count_;
  uint64_t& end_ns = records_[account.record].end_ticks;
  end_ns = std::max(end_ns, sample.time_ns);
}

void ThreadAccounts::Describe(uint32_t tid, Account& account) {
  const std::string name = ProcText(ProcPath(tid, "comm"));
  const std::optional<format::ResourceUse> now = ReadThreadUse(pid_, tid);
  if (!now) return;
  format::ThreadRecord& record = records_[account.record];
  std::memset(record.name, 0, sizeof(record.name));
  name.copy(record.name, sizeof(record.name) - 1);
  const format::ResourceUse use = UseSince(account.first_use, *now);
  AddUse(UseSince(account.stored_use, use), record.resources);
  account.stored_use = use;
  account.description_ns = account.look_ns;
}

// The kernel counts each kind of wait exactly, but not where it was spent. A look that finds the
// thread blocked stands for the time since the last one, which is fair to short waits.
void ThreadAccounts::SampleWaits(uint32_t tid, Account& account, uint64_t elapsed_ns) {
  const auto add_due = [&](uint32_t frame, format::SampleState state, uint64_t& due_ns) {
    file_.AddSamples(frame, state, due_ns / interval_ns_, account.look_ns);
    due_ns %= interval_ns_;
  };
  if (account.running_frame)
    add_due(*account.running_frame, format::kPreempted, account.preempted_ns);
  if (account.unexplained_ns <= 0) return;
  if (!account.blocked_frame) account.blocked_frame = stacks_.AddBlocked(account.frame, tid);
  if (!account.blocked_frame) return;
  const uint64_t ns = std::min<uint64_t>(elapsed_ns, account.unexplained_ns + interval_ns_);
  account.unexplained_ns -= static_cast<int64_t>(ns);
  account.blocked_ns += ns;
  add_due(*account.blocked_frame, format::kBlocked, account.blocked_ns);
}

// Returns false if the thread is gone.
bool ThreadAccounts::LookAt(uint32_t tid, Account& account) {
  const std::optional<SchedulerTimes> times = ReadSchedulerTimes(pid_, tid);
  if (!times) return false;
  const uint64_t now_ns = MonotonicNowNs();
  const uint64_t cpu_ns = Excess(times->cpu_ns, account.times.cpu_ns);
  const uint64_t preempted_ns = Excess(times->preempted_ns, account.times.preempted_ns);
  const uint64_t elapsed_ns = now_ns - account.look_ns;
  account.unexplained_ns += static_cast<int64_t>(elapsed_ns - cpu_ns - preempted_ns);
  account.preempted_ns += preempted_ns;
  account.times = *times;
  account.look_ns = records_[account.record].end_ticks = now_ns;
  if (cpu_ns != 0) account.blocked_frame.reset();
  if (samples_waits_) SampleWaits(tid, account, elapsed_ns);
  if (account.description_ns == 0 ||
      (cpu_ns != 0 && now_ns - account.description_ns >= kDescriptionPeriodNs)) {
    Describe(tid, account);
  }
  return true;
}

void ThreadAccounts::AddUnsampled(uint32_t thread_frame, uint64_t cpu_ns, uint64_t covered_count,
                                  uint64_t time_ns) {
  const uint64_t ns = Excess(cpu_ns, covered_count * interval_ns_);
  if (ns <= interval_ns_ + kLongestLagNs) return;
  file_.AddSamples(file_.UnsampledFrame(thread_frame), format::kRunning, ns / interval_ns_,
                   time_ns);
  running_count_ += ns / interval_ns_;
}

void ThreadAccounts::Close(Account& account) {
  AddUnsampled(account.frame, account.times.cpu_ns - account.first_times.cpu_ns,
               account.sample_count, account.look_ns);
  if (!samples_waits_) return;
  const auto add_wait = [&](format::SampleState state, uint64_t ns) {
    if (ns > interval_ns_ + kLongestLagNs) {
      file_.AddSamples(file_.UnsampledFrame(account.frame), state, ns / interval_ns_,
                       account.look_ns);
    }
  };
  add_wait(format::kBlocked, std::max<int64_t>(account.unexplained_ns, 0));
  add_wait(format::kPreempted, account.preempted_ns);
}

void ThreadAccounts::Look() {
  const uint64_t now_ns = MonotonicNowNs();
  for (const uint32_t tid : NumberedEntries(ProcPath(pid_, "task"))) AccountOf(tid, now_ns);
  for (auto next = accounts_.begin(); next != accounts_.end();) {
    auto& [tid, account] = *next;
    // A thread that has just ended may have samples yet to come.
    if (LookAt(tid, account) || account.look_ns >= look_ns_) {
      ++next;
      continue;
    }
    Close(account);
    records_[account.record].flags |= format::kThreadEnded;
    ended_records_.push_back(account.record);
    next = accounts_.erase(next);
  }
  look_ns_ = now_ns;
  cpu_ns_ = std::max(cpu_ns_, ReadProcessCpuNs(pid_).value_or(0));
  if (const auto use = ReadProcessUse(pid_); use && use->resident_bytes != 0) use_ = *use;
}

format::ResourceUse ThreadAccounts::Finish() {
  for (auto& [tid, account] : accounts_) {
    Describe(tid, account);
    Close(account);
  }
  // This is the time of the threads that came and went between two looks.
  if (!records_.empty())
    AddUnsampled(file_.ThreadFrame(1), cpu_ns_ - first_cpu_ns_, running_count_, look_ns_);
  format::ResourceUse use = UseSince(first_use_, use_);
  for (const format::ThreadRecord& record : records_) {
    file_.AddThread(record);
    use.voluntary_switches += record.resources.voluntary_switches;
    use.forced_switches += record.resources.forced_switches;
  }
  return use;
}

}  // namespace callspan::attach
