// SPDX-License-Identifier: Apache-2.0
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"
#include "tools/cli/variable_options.h"
#include "tools/run/launch.h"
#include "tools/run/link_server.h"
#include "tools/run/no_recording.h"
#include "tools/run/run_environment.h"
#include "tools/run/run_results.h"

namespace callspan::cli {
namespace {

using format::Variable;

struct Settings {
  format::Mode mode;
  std::string out;
  Source source;
};

Source SourceOf(const options::Options& parsed) {
  if (parsed.mode == format::Mode::kSample) return Source::kSamples;
  return parsed.RebindsImports() ? Source::kImports : Source::kProbes;
}

absl::StatusOr<Settings> ReadSettings(const Arguments& arguments) {
  Settings settings = {};
  RETURN_IF_ERROR(
      SettleVariables(arguments, SelectorFileForm::kName, [&](const options::Options& parsed) {
        const select::Text out = parsed.value(Variable::kOut);
        settings = {parsed.mode, std::string(out.data, out.size), SourceOf(parsed)};
      }));
  return settings;
}

absl::StatusOr<int> RunUnrecorded(const Words& command) {
  SetVariable(Variable::kMode, "off");
  ASSIGN_OR_RETURN(const Ending ending, Launch(command));
  if (!ending.start_error.empty()) Say(ending.start_error);
  return EndLike(ending);
}

absl::StatusOr<int> Run(const Arguments& arguments) {
  const Words& command = arguments.operands;
  if (command.empty()) return Error("name the program to run, as in `callspan run -- ./app`");
  ExportOptions(arguments);

  ASSIGN_OR_RETURN(const Settings settings, ReadSettings(arguments));
  if (settings.mode == format::Mode::kOff) return RunUnrecorded(command);
  ASSIGN_OR_RETURN(const Installation installation, Installation::Find());
  absl::StatusOr<RunOutput> output = RunOutput::Prepare(settings.out);
  if (!output.ok()) {
    Say(absl::StrCat(output.status().message(),
                     ". The program runs unrecorded; choose a writable place with -o"));
    return RunUnrecorded(command);
  }
  if (!output->earlier_parts_dir().empty()) {
    Say("the files that an earlier run left are now in " + output->earlier_parts_dir());
  }

  SetVariable(Variable::kOut, output->OutVariable());
  ExportRunVariables(installation);
  if (settings.source != Source::kProbes) ExportPreload(installation);
  LinkServer server(*output, Say);
  DeathWatch deaths(output->parts_dir());
  const auto before_start = [&] { server.Start(); };
  ASSIGN_OR_RETURN(Ending ending, Launch(command, before_start, &deaths));
  ending.unrecorded_processes = server.Finish();
  if (const absl::Status noted = deaths.Finish(); !noted.ok()) {
    Say(absl::StrCat(noted.message(), ": the times of its open calls are lower bounds"));
  }

  const bool recorded = CollectResults(*output, ending, Say);
  if (!ending.start_error.empty()) {
    Say(ending.start_error);
  } else if (!recorded && !ending.descendants_remain && ending.unrecorded_processes == 0) {
    Say("nothing was recorded: " + WhyNothingWasRecorded(command, settings.source));
  }
  return EndLike(ending);
}

}  // namespace

Command RunCommand() {
  return {
      .name = "run",
      .summary = "Run a program and record it",
      .description =
          "Leaves one self-contained file for the program and all its children, by default "
          "callspan.N.cspan. Streams, signals and the exit status pass through; 125 means a bad "
          "option, 126 a program that cannot run, 127 one that was not found.\n\n"
          "Each option is also a variable: --min-time=5us is CALLSPAN_MIN_TIME=5us.",
      .operands = Operands::kProgram,
      .operands_usage = "[--] PROGRAM [ARGUMENTS...]",
      .options = VariableOptions(),
      .examples = {{"callspan run -- ./app", "Calls, wall time and CPU time for each call path"},
                   {"callspan run --mode=trace --include='db::*' -- ./app",
                    "A timeline of one namespace"},
                   {"callspan run --mode=sample -- make", "Sample programs that have no probes"},
                   {"callspan run --roots=handle --keep=slowest:10 -- ./server",
                    "Keep the ten slowest requests"}},
      .run = Run,
      .failure_status = kExitOwnFailure,
  };
}

}  // namespace callspan::cli
