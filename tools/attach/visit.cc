// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/visit.h"

#include <algorithm>
#include <optional>

#include "absl/time/clock.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/file_index.h"
#include "tools/recording/live_recordings.h"
#include "tools/recording/looks.h"
#include "tools/run/control.h"
#include "tools/run/link_server.h"
#include "tools/run/run_environment.h"

namespace callspan::attach {
namespace {

using abi::MailboxState;

// A process that takes longer than this to answer is idle.
constexpr uint64_t kPatienceNs = 500'000'000;
constexpr uint64_t kAnswerPollNs = 2'000'000;
constexpr uint64_t kRenewalPeriodNs = 100'000'000;

enum class Progress { kAsked, kRecording, kOver, kProcessGone };

std::string SettingsText() {
  std::string text;
  for (const auto& [info, value] : ExportedVariables())
    text.append(info.name).append("=").append(value).push_back('\0');
  return text;
}

Progress ProgressOf(const RemoteMailbox& mailbox, uint64_t id) {
  const std::optional<abi::Mailbox> now = mailbox.Look();
  if (!now) return Progress::kProcessGone;
  if (now->answered_id != id || now->state == MailboxState::kBeginning) return Progress::kAsked;
  return now->state == MailboxState::kVisited ? Progress::kRecording : Progress::kOver;
}

// Keeps the lease until the time is up, a signal comes, or the process ends the visit.
Progress Attend(uint32_t pid, RemoteMailbox& mailbox, uint64_t id, const Plan& plan,
                StopSignals& stop, SayFunction say) {
  const uint64_t patience_end_ns = MonotonicNowNs() + kPatienceNs;
  uint64_t end_ns = plan.EndNs(patience_end_ns);
  bool has_begun = false;
  bool seems_idle = false;
  for (;; mailbox.RenewLease()) {
    const Progress progress = ProgressOf(mailbox, id);
    const uint64_t now_ns = MonotonicNowNs();
    if (progress == Progress::kRecording && !has_begun) {
      has_begun = true;
      end_ns = std::min(end_ns, plan.EndNs(now_ns));
      say(absl::StrCat("recording process ", pid, " in ", ModeName(plan.mode), " mode, ",
                       plan.LengthText()));
    } else if (progress == Progress::kAsked && !seems_idle && now_ns >= patience_end_ns) {
      seems_idle = true;
      say(absl::StrCat("waiting for process ", pid, " to call a function with probes"));
    }
    if (progress == Progress::kOver || progress == Progress::kProcessGone || now_ns >= end_ns ||
        stop.Await(std::min(has_begun ? kRenewalPeriodNs : kAnswerPollNs, end_ns - now_ns))) {
      return ProgressOf(mailbox, id);
    }
  }
}

// Returns whether the process has stopped recording within that time.
bool AwaitEnd(const RemoteMailbox& mailbox, uint64_t id, uint64_t ns) {
  const uint64_t deadline_ns = MonotonicNowNs() + ns;
  while (ProgressOf(mailbox, id) == Progress::kRecording) {
    if (MonotonicNowNs() > deadline_ns) return false;
    absl::SleepFor(absl::Nanoseconds(kAnswerPollNs));
  }
  return true;
}

// In another mount namespace, the file is not in the folder of parts.
std::optional<LiveRecording> RecordingOf(const Target& target, uint64_t id) {
  const absl::StatusOr<std::vector<LiveRecording>> found = FindLiveRecordings(target.pid());
  if (!found.ok()) return std::nullopt;
  const std::optional<format::FileStart> start = ReadFileStart(found->front().path);
  return start && start->process.run_id == id ? std::optional(found->front()) : std::nullopt;
}

absl::Status WhyThereIsNoFile(uint32_t pid, Progress progress) {
  if (progress == Progress::kProcessGone)
    return Error("nothing was recorded: process ", pid, " has ended, or called exec");
  if (progress == Progress::kAsked) {
    return Error("nothing was recorded: process ", pid,
                 " called no function with probes. `callspan stacks ", pid,
                 "` shows where it is, and --mode=sample needs no probes");
  }
  return Error("nothing was recorded: process ", pid,
               " could not create its file. If it is in a container, attach from inside that; or "
               "use --mode=sample");
}

}  // namespace

absl::StatusOr<std::string> Visit(const Target& target, RemoteMailbox& mailbox, const Plan& plan,
                                  const RunOutput& output, StopSignals& stop, SayFunction say) {
  if (!target.Lock()) {
    return Error("another `callspan attach` is recording process ", target.pid(),
                 ": wait for it to end, or use --mode=sample");
  }
  const uint64_t id = ExportRunId();
  SetVariable(format::Variable::kOut, output.OutVariable());
  LinkServer server(output, say);
  server.Start();
  RETURN_IF_ERROR(mailbox.Post(id, SettingsText()));
  Progress progress = Attend(target.pid(), mailbox, id, plan, stop, say);
  // A process that has yet to answer may be about to. This waits for one that has begun to.
  if (progress == Progress::kAsked) {
    mailbox.Withdraw(true);
    progress = ProgressOf(mailbox, id);
  }
  const std::optional<LiveRecording> recording = RecordingOf(target, id);
  if (recording) RequestActivity(*recording, format::Activity::kPaused).IgnoreError();
  mailbox.Withdraw(false);
  if (!AwaitEnd(mailbox, id, kPatienceNs / 10)) mailbox.Withdraw(true);
  if (!AwaitEnd(mailbox, id, kPatienceNs) && recording) MarkDetached(*recording).IgnoreError();
  server.Finish();

  if (progress == Progress::kOver && !output.Parts().empty()) {
    say(absl::StrCat("process ", target.pid(),
                     " has ended the recording early: it records by itself now, or this command "
                     "was stopped"));
  }
  if (!output.Parts().empty()) return output.Parts().front();
  if (recording) return recording->path;
  return WhyThereIsNoFile(target.pid(), progress);
}

}  // namespace callspan::attach
