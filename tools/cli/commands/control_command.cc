// SPDX-License-Identifier: Apache-2.0
#include <unistd.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "runtime/format/file.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"
#include "tools/cli/view.h"
#include "tools/load/merge_files.h"
#include "tools/run/control.h"

namespace callspan::cli {
namespace {

using format::Activity;
using Recordings = std::vector<LiveRecording>;

constexpr uint64_t kDefaultWaitNs = 1'000'000'000;

const auto kControlledOutput =
    TextOption({"out", "FILE", "Where to save (default callspan.PID.saved.N.cspan)", {}, 'o'});
const auto kWait =
    DurationOption({"wait", "DURATION", "How long to wait for the program to obey (default 1s)"});

std::vector<std::string> Actions() { return {"start", "stop", "save", "status"}; }

const char* StateText(const format::Control& control) {
  if (control.requested == control.actual) {
    return control.actual == Activity::kRecording ? "is recording" : "is paused";
  }
  return control.requested == Activity::kRecording
             ? "has not started yet: it will at its next call of a recorded function"
             : "has not stopped yet: it will at its next call of a recorded function, as of the "
               "request";
}

// A process that ends meanwhile is no failure of the request.
void PrintStates(const Recordings& recordings, absl::Time deadline) {
  for (const LiveRecording& recording : recordings) {
    absl::StatusOr<format::Control> control = ReadControl(recording);
    while (control.ok() && control->requested != control->actual && absl::Now() < deadline) {
      absl::SleepFor(absl::Milliseconds(2));
      control = ReadControl(recording);
    }
    Print(absl::StrCat("process ", recording.pid, " ",
                       control.ok() ? StateText(*control) : "has ended", "\n"));
  }
}

absl::StatusOr<int> Steer(const Recordings& recordings, Activity activity,
                          const Arguments& arguments) {
  const uint64_t wait_ns = arguments.Get(kWait).value_or(kDefaultWaitNs);
  for (const LiveRecording& recording : recordings) {
    const absl::Status status = RequestActivity(recording, activity);
    if (!status.ok() && ReadControl(recording).ok()) return status;
  }
  PrintStates(recordings, absl::Now() + absl::Nanoseconds(wait_ns));
  return kExitDone;
}

std::string FreeName(uint32_t pid) {
  for (uint64_t number = 1;; ++number) {
    std::string name =
        absl::StrCat(format::kFilePrefix, pid, ".saved.", number, format::kFileExtension);
    if (access(name.c_str(), F_OK) != 0) return name;
  }
}

absl::StatusOr<int> Save(const Recordings& recordings, const std::string& output) {
  MergeOptions options = {.inputs = {}, .output = output};
  for (const LiveRecording& recording : recordings) options.inputs.push_back(recording.path);
  ASSIGN_OR_RETURN(const MergeResult result, MergeFiles(options));
  Print(absl::StrCat("saved ", Printable(output), " (",
                     FormatCount(result.process_count, "process", "processes"), ", ",
                     FormatBytes(result.bytes), ")\n"));
  return FinishView(result.warnings);
}

absl::StatusOr<int> RunControl(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.operands;
  uint32_t pid = 0;
  if (words.size() < 2 || !absl::SimpleAtoi(words[0], &pid)) {
    return Error("give a pid and then start, stop, save or status: `callspan control 4711 stop`");
  }
  const std::string action = absl::AsciiStrToLower(words[1]);
  if (std::ranges::count(Actions(), action) == 0) {
    return Error("unknown action '", Printable(words[1]), "': use start, stop, save or status");
  }
  if (words.size() + (arguments.Has(kControlledOutput) ? 1 : 0) > (action == "save" ? 3U : 2U)) {
    return Error("only `save` takes a file, and only one: `callspan control PID save -o FILE`");
  }
  ASSIGN_OR_RETURN(const Recordings recordings, FindLiveRecordings(pid));
  if (action == "save") {
    return Save(recordings, words.size() > 2
                                ? words[2]
                                : arguments.Get(kControlledOutput).value_or(FreeName(pid)));
  }
  if (action == "status") {
    PrintStates(recordings, absl::InfinitePast());
    return kExitDone;
  }
  return Steer(recordings, action == "start" ? Activity::kRecording : Activity::kPaused, arguments);
}

}  // namespace

Command ControlCommand() {
  return {
      .name = "control",
      .summary = "Start, stop or save the recording of a running program",
      .description =
          "PID is a recorded process of yours, or a `callspan run`, which stands for all processes "
          "under it. The request goes through the recording's file: no signal or port is used. A "
          "program obeys at its next recorded call or sample, so an idle one obeys late.\n\n"
          "`save` writes a self-contained copy of what has been recorded so far, and does not "
          "disturb the program.",
      .operands = Operands::kWords,
      .operands_usage = "PID " + absl::StrJoin(Actions(), "|"),
      .actions = Actions(),
      .options = {kControlledOutput, kWait},
      .examples = {{"callspan control 4711 start", "Begin, after `callspan run --start=paused`"},
                   {"callspan control 4711 save -o now.cspan", "Keep what it has so far"}},
      .run = RunControl,
  };
}

}  // namespace callspan::cli
