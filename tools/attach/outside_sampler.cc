// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/outside_sampler.h"

#include <algorithm>
#include <memory>

#include "runtime/format/file.h"
#include "tools/attach/perf_events.h"
#include "tools/attach/thread_accounts.h"
#include "tools/base/arithmetic.h"
#include "tools/base/cpu_clock.h"
#include "tools/base/errors.h"
#include "tools/base/output_file.h"
#include "tools/base/status_macros.h"
#include "tools/recording/looks.h"

namespace callspan::attach {
namespace {

constexpr uint64_t kUsualIntervalNs = 2'000'000;
constexpr uint64_t kLongestDrainPeriodNs = 10'000'000;
// Of the looks that only name threads, and notice the end of the process.
constexpr uint64_t kIdleLookPeriodNs = 100'000'000;
// However many threads there are, looks take at most a tenth of a processor.
constexpr uint64_t kLookRestFactor = 9;

// Returns false if a signal has come first.
bool AwaitStart(const Plan& plan, StopSignals& stop) {
  const uint64_t begin_ns = MonotonicNowNs();
  for (uint64_t ns = 0; ns < plan.start_delay_ns; ns = MonotonicNowNs() - begin_ns) {
    if (stop.Await(std::min(plan.start_delay_ns - ns, kIdleLookPeriodNs))) return false;
  }
  return true;
}

void WarnOfGaps(const PerfEvents& events, const format::ResourceUse& use, SampleFile& file) {
  if (events.lost_samples() != 0) {
    file.AddWarning({CodeText(WarningCode::kSampleRate), events.lost_samples(),
                     "samples came faster than they could be unwound, and their time is "
                     "[unsampled]: set a longer --sample-interval"});
  }
  if (!events.sees_kernel_time() && use.system_ns > use.user_ns / 10) {
    file.AddWarning({CodeText(WarningCode::kSampleRate), 1,
                     "time in the kernel is [unsampled]: use sudo, or run `sysctl "
                     "kernel.perf_event_paranoid=1` as root"});
  }
}

}  // namespace

absl::StatusOr<std::string> SampleFromOutside(const Target& target, const Plan& plan,
                                              const RunOutput& output, StopSignals& stop,
                                              SayFunction say) {
  if (plan.starts_paused) {
    return Error("samples from outside cannot start paused: leave out --start, or give it a delay");
  }
  const uint32_t pid = target.pid();
  const uint64_t interval_ns =
      plan.sample_interval_ns != 0 ? plan.sample_interval_ns : kUsualIntervalNs;
  const bool samples_waits = plan.sample_clock == format::SampleClock::kWall;
  const std::string path =
      absl::StrCat(output.parts_dir(), "/", format::kFilePrefix, pid, format::kFileExtension);
  ASSIGN_OR_RETURN(const std::unique_ptr<PerfEvents> events, PerfEvents::Open(pid, interval_ns));
  const std::string announcement = absl::StrCat("sampling process ", pid, " ", plan.LengthText());
  if (plan.start_delay_ns != 0) say(announcement);
  if (!AwaitStart(plan, stop)) return Error("nothing was recorded: the start had not come");
  ASSIGN_OR_RETURN(std::unique_ptr<LiveProcess> process, LiveProcess::Open(pid));
  ASSIGN_OR_RETURN(OutputFile out, OutputFile::Create(path));

  SampleFile file(out.stream(), pid, plan, interval_ns);
  StackStore stacks(pid, std::move(process), file);
  ThreadAccounts accounts(pid, interval_ns, samples_waits, file, stacks);
  const auto drain = [&] {
    events->Drain([&](const PerfSample& sample) { accounts.AddSample(sample); },
                  [&] { stacks.NoteNewCode(); });
  };
  events->Enable(true);
  // Only now, so that what the user does on reading it is sampled.
  if (plan.start_delay_ns == 0) say(announcement);
  const uint64_t end_ns = plan.EndNs(MonotonicNowNs() - plan.start_delay_ns);
  const uint64_t period_ns = std::min(kLongestDrainPeriodNs, (samples_waits ? 1 : 4) * interval_ns);
  uint64_t next_look_ns = 0;
  for (uint64_t now_ns = MonotonicNowNs(); now_ns < end_ns; now_ns = MonotonicNowNs()) {
    drain();
    if (now_ns >= next_look_ns) {
      if (!target.IsAlive()) break;
      const uint64_t cpu_ns = OwnCpuNs();
      accounts.Look();
      next_look_ns = now_ns + std::max(samples_waits ? 0 : kIdleLookPeriodNs,
                                       kLookRestFactor * (OwnCpuNs() - cpu_ns));
      file.WriteTimesIfMany();
    }
    // Varied, so that looks cannot fall into step with a program that sleeps in a loop.
    const uint64_t sleep_ns = period_ns / 2 + now_ns * 7919 % period_ns;
    if (stop.Await(std::min(sleep_ns, Excess(end_ns, MonotonicNowNs())))) break;
  }
  events->Enable(false);
  accounts.Look();
  const uint64_t stop_ns = MonotonicNowNs();
  drain();

  const format::ResourceUse use = accounts.Finish();
  WarnOfGaps(*events, use, file);
  file.Finish(stop_ns, use, target.IsAlive() ? format::kDetached : format::kExited);
  RETURN_IF_ERROR(out.Commit());
  return path;
}

}  // namespace callspan::attach
