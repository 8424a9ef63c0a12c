// SPDX-License-Identifier: Apache-2.0
#include "tools/load/process_warnings.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "tools/base/units.h"
#include "tools/profile/processes.h"

namespace callspan {

void AddProcessWarnings(const ProcessFile& file, const Records& records, Warnings& warnings) {
  const format::Process& header = file.index.header;

  for (const auto& [anomaly, count] : AnomaliesOf(header)) {
    if (anomaly.severity == format::Severity::kLoss)
      warnings.Add({anomaly.code, count, anomaly.message});
  }
  for (const Warning& warning : records.warnings)
    if (!warning.Is(WarningCode::kUnmatchedSelector)) warnings.Add(warning);
  if (!file.clock.calibrated() && !records.functions.empty()) {
    warnings.Add(WarningCode::kClockUncalibrated,
                 "a process ended before it had measured its clock: its times are in ticks");
  }
}

void AddSampleRateWarning(Profile& profile) {
  // The first few always come at the kernel's ticks.
  constexpr uint64_t kEnoughInterruptions = 25;
  const SampleRate& rate = profile.sample_rate;
  // By default samples are meant to come at the ticks.
  const bool was_asked = std::ranges::any_of(profile.processes, [](const auto& process) {
    return !SettingOf(process.settings, format::Variable::kSampleInterval).empty();
  });
  if (!was_asked || !profile.has.samples || rate.interruptions < kEnoughInterruptions ||
      rate.samples < 2 * rate.interruptions) {
    return;
  }
  profile.warnings.Add(
      WarningCode::kSampleRate,
      absl::StrCat(
          "threads were sampled every ", FormatDuration(rate.cpu_ns / rate.interruptions),
          " of CPU time, not every ", FormatDuration(rate.cpu_ns / rate.samples),
          ", so each sample counts for several. Only the kernel's tick could be used: the "
          "time was in the kernel or in brief threads, or perf events are refused here "
          "(kernel.perf_event_paranoid above 2, a seccomp filter, or a nearly full signal queue)"));
}

void UnmatchedSelectors::Add(const format::Process& header, const Records& records) {
  std::vector<std::string> messages;
  for (const Warning& warning : records.warnings) {
    if (warning.Is(WarningCode::kUnmatchedSelector)) messages.push_back(warning.message);
  }
  // A fork does not repeat its parent's warnings, and a program without probes has none.
  if (messages.empty() && ((header.flags & format::kForked) != 0 || records.functions.empty()))
    return;
  std::vector<std::string>& common =
      messages_by_run_.try_emplace(header.run_id, messages).first->second;
  std::erase_if(common, [&](const std::string& message) {
    return std::ranges::count(messages, message) == 0;
  });
}

void UnmatchedSelectors::Warn(Warnings& warnings) const {
  for (const auto& [run, messages] : messages_by_run_) {
    for (const std::string& message : messages)
      warnings.Add(WarningCode::kUnmatchedSelector, message);
  }
}

}  // namespace callspan
