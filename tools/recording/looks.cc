// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/looks.h"

#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"
#include "tools/recording/liveness.h"
#include "tools/recording/proc_files.h"
#include "tools/recording/system_calls.h"

namespace callspan {
namespace {

bool IsDying(const ProcStat& stat) {
  constexpr uint64_t kExitingOrSignaled = 0x4 | 0x400;  // PF_ flags, of linux/sched.h.
  return (stat.Field(ProcStat::kFlags) & kExitingOrSignaled) != 0 ||
         (stat.Field(ProcStat::kPendingSignals) & (1U << (SIGKILL - 1))) != 0;
}

template <typename Record>
void AppendRecord(Record record, std::string& bytes) {
  record.header = {Record::kKind, sizeof(record)};
  bytes.append(reinterpret_cast<const char*>(&record), sizeof(record));
}

}  // namespace

uint64_t MonotonicNowNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::optional<format::ThreadLookRecord> LookAtThread(uint32_t pid, uint32_t tid) {
  const std::string task = ProcPath(pid, absl::StrCat("task/", tid, "/"));
  format::ThreadLookRecord look = {};
  look.tid = InnerPid(tid);
  std::ifstream(task + "schedstat") >> look.cpu_ns;
  if (!absl::SimpleAtoi(StatusField(tid, "voluntary_ctxt_switches"), &look.voluntary_switches)) {
    look.voluntary_switches = 0;
  }
  const std::optional<BlockedThread> blocked = ReadBlockedThread(pid, tid);
  // Last, so that it tells whether all the rest was read while the thread lived.
  const ProcStat stat(task + "stat");
  if (stat.state() == '\0') return std::nullopt;
  // Some kernels have no schedstat, and only these coarser figures.
  const uint64_t ticks = stat.Field(ProcStat::kUserTicks) + stat.Field(ProcStat::kSystemTicks);
  look.cpu_ns = std::max(look.cpu_ns, Prorated(1'000'000'000, ticks, sysconf(_SC_CLK_TCK)));
  if (IsDying(stat)) return look;
  look.state = stat.state();
  if (blocked && look.state != 'R') {
    SystemCallName(blocked->system_call).copy(look.system_call, sizeof(look.system_call) - 1);
  }
  return look;
}

void LookAtThreads(uint32_t pid, uint64_t age_ns, Look& look) {
  for (const uint32_t tid : NumberedEntries(ProcPath(pid, "task"))) {
    const std::optional<format::ThreadLookRecord> now = LookAtThread(pid, tid);
    if (!now) continue;
    format::ThreadLookRecord& known = look.threads.try_emplace(now->tid, *now).first->second;
    if (now->state != '\0') known = *now;
    known.cpu_ns = now->cpu_ns;
    known.age_ns = age_ns;
  }
}

std::optional<Look> LookNow(const ProcessIndex& process) {
  if (!process.running) return std::nullopt;
  const std::optional<uint32_t> pid = VisiblePid(process.header, process.path);
  if (!pid) return std::nullopt;
  const uint64_t now_ns = MonotonicNowNs() + MonotonicOffsetNs(*pid) - MonotonicOffsetNs(getpid());
  Look look;
  look.process.age_ns = Excess(now_ns, process.header.start.monotonic_ns);
  LookAtThreads(*pid, look.process.age_ns, look);
  return look;
}

std::string RecordsOf(const Look& look) {
  std::string bytes;
  AppendRecord(look.process, bytes);
  for (const auto& [tid, thread] : look.threads) AppendRecord(thread, bytes);
  return bytes;
}

}  // namespace callspan
