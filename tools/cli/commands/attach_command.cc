// SPDX-License-Identifier: Apache-2.0
#include <unistd.h>

#include <filesystem>
#include <optional>

#include "absl/strings/numbers.h"
#include "tools/attach/outside_sampler.h"
#include "tools/attach/visit.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"
#include "tools/cli/variable_options.h"
#include "tools/run/run_environment.h"

namespace callspan::cli {
namespace {

struct AttachSettings {
  attach::Plan plan;
  std::string out;
  bool needs_probes;
};

absl::StatusOr<AttachSettings> ReadAttachSettings(const Arguments& arguments) {
  using format::Variable;
  AttachSettings settings = {};
  bool rebinds_imports = false;
  const auto read = [&](const options::Options& parsed) {
    rebinds_imports = parsed.RebindsImports();
    const bool has_interval = parsed.is_set(Variable::kSampleInterval);
    settings.plan = {.mode = parsed.mode,
                     .starts_paused = parsed.start_paused,
                     .start_delay_ns = parsed.start_delay_ns,
                     .duration_ns = parsed.duration_ns,
                     .sample_interval_ns = has_interval ? parsed.sample_interval_ns : 0,
                     .sample_clock = parsed.sample_clock,
                     .max_size = parsed.max_size,
                     .max_paths = parsed.max_paths};
    const select::Text out = parsed.value(Variable::kOut);
    settings.out.assign(out.begin(), out.end());
    settings.needs_probes =
        parsed.mode != format::Mode::kAuto && parsed.mode != format::Mode::kSample;
  };
  RETURN_IF_ERROR(SettleVariables(arguments, SelectorFileForm::kSpellOut, read));
  if (settings.plan.mode == format::Mode::kOff)
    return Error("the mode is off, so there is nothing to record: choose another with --mode");
  if (rebinds_imports) {
    return Error(
        "--libcalls, --locks and --allocations cannot be switched on in a running process: "
        "start it with `callspan run --start=paused`, and use `callspan control`");
  }
  return settings;
}

// Why the process cannot record itself; empty if it can.
std::string ObstacleToProbes(const std::optional<attach::RemoteMailbox>& mailbox) {
  const std::optional<abi::Mailbox> now = mailbox ? mailbox->Look() : std::nullopt;
  if (now && now->state == abi::MailboxState::kOwnRecording)
    return "has its own CALLSPAN_ settings (`callspan control` steers its recording)";
  if (!now || !mailbox->HasProbes())
    return "has no probes that can be switched on (`callspan cc` and `callspan c++` add them)";
  return "";
}

// Changes the mode to `sample` if that is all that the process allows.
absl::Status FitModeTo(const attach::Target& target,
                       const std::optional<attach::RemoteMailbox>& mailbox,
                       AttachSettings& settings) {
  if (settings.plan.mode == format::Mode::kSample) return absl::OkStatus();
  std::string obstacle = ObstacleToProbes(mailbox);
  if (settings.needs_probes && !obstacle.empty()) {
    return Error("cannot record in ", ModeName(settings.plan.mode), " mode: process ", target.pid(),
                 " ", obstacle, ". Use --mode=sample");
  }
  if (obstacle.empty() && target.HasOwnFilter() &&
      std::getenv(format::InfoOf(format::Variable::kMode).name) == nullptr &&
      !settings.needs_probes) {
    obstacle =
        "has a seccomp filter, which may kill it if it records itself (--mode=auto takes that "
        "risk)";
  }
  if (obstacle.empty()) return absl::OkStatus();
  Say(absl::StrCat("process ", target.pid(), " ", obstacle));
  settings.plan.mode = format::Mode::kSample;
  SetVariable(format::Variable::kMode, "sample");
  return absl::OkStatus();
}

absl::StatusOr<int> RunAttach(const Arguments& arguments) {
  uint32_t pid = 0;
  if (arguments.operands.size() != 1 || !absl::SimpleAtoi(arguments.operands[0], &pid)) {
    return Error(
        "give the pid of one process, as in `callspan attach 4711`; `pgrep NAME` finds it");
  }
  ExportOptions(arguments);
  ASSIGN_OR_RETURN(AttachSettings settings, ReadAttachSettings(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<attach::Target> target, attach::Target::Open(pid));
  std::optional<attach::RemoteMailbox> mailbox = attach::RemoteMailbox::Find(*target);
  RETURN_IF_ERROR(FitModeTo(*target, mailbox, settings));

  attach::StopSignals stop;
  ASSIGN_OR_RETURN(RunOutput output, RunOutput::Prepare(settings.out));
  if (!output.earlier_parts_dir().empty())
    Say("the files that an earlier run left are now in " + output.earlier_parts_dir());
  const absl::StatusOr<std::string> part =
      settings.plan.mode != format::Mode::kSample && mailbox
          ? attach::Visit(*target, *mailbox, settings.plan, output, stop, Say)
          : attach::SampleFromOutside(*target, settings.plan, output, stop, Say);
  const absl::StatusOr<bool> written = part.ok() ? CollectPart(output, *part, Say) : part.status();
  // A process in a container has made a folder of the same name there.
  if (part.ok()) rmdir(std::filesystem::path(*part).parent_path().c_str());
  output.Release(false);
  RETURN_IF_ERROR(written.status());
  return *written ? kExitDone : kExitBadInput;
}

}  // namespace

Command AttachCommand() {
  return {
      .name = "attach",
      .summary = "Record a process that is already running",
      .description =
          "Records until --duration is over, Ctrl-C, or the end of the process, which otherwise "
          "goes on as before. A program that was built with `callspan cc` or `callspan c++` "
          "records in any mode; any other is sampled from outside. It takes the right to debug "
          "the process, but no thread is ever stopped.\n\n"
          "The options are those of `callspan run`, but --libcalls, --locks and --allocations are "
          "refused.",
      .operands = Operands::kWords,
      .operands_usage = "PID",
      .options = VariableOptions(),
      .examples = {{"callspan attach 4711 --duration=10s", "Ten seconds of a server"},
                   {"callspan attach 4711 --roots=handle --keep=slowest:10",
                    "Its ten slowest requests, until Ctrl-C"},
                   {"callspan attach 4711 --mode=sample --sample-clock=wall",
                    "Where any program runs and waits"}},
      .run = RunAttach,
  };
}

}  // namespace callspan::cli
