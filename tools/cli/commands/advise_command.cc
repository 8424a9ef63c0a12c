// SPDX-License-Identifier: Apache-2.0
#include <filesystem>

#include "absl/strings/str_join.h"
#include "tools/base/status_macros.h"
#include "tools/cli/output.h"
#include "tools/cli/view.h"
#include "tools/report/advice_report.h"

namespace callspan::cli {
namespace {

constexpr double kDefaultTarget = 0.1;

const auto kAdviceFile =
    TextOption({"out", "FILE", "Write the selectors here, and print a summary", {}, 'o'});
const auto kTarget =
    PercentOption({"target", "PERCENT", "The slowdown to stay within (default 10%)"});
const auto kKeep = TextOption({"keep", "SELECTORS", "Never leave out these functions"});

absl::StatusOr<std::vector<bool>> KeptFunctions(const Profile& profile,
                                                const Arguments& arguments) {
  if (!arguments.Has(kKeep)) return std::vector<bool>();
  return SelectFunctions(profile.functions, "--keep", absl::StrJoin(arguments.GetAll(kKeep), ","));
}

absl::Status WriteFile(const Profile& profile, const std::string& path, const std::string& text) {
  ASSIGN_OR_RETURN(OutputFile file, CreateOutput(profile, path));
  std::fwrite(text.data(), 1, text.size(), file.stream());
  return file.Commit();
}

absl::StatusOr<int> RunAdvise(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  const double target = arguments.Get(kTarget).value_or(kDefaultTarget);
  ASSIGN_OR_RETURN(ViewOptions view, ViewOptionsOf(arguments));
  view.correct = true;
  ASSIGN_OR_RETURN(Profile profile, LoadProfile(LoadOptionsOf(arguments), view));
  ASSIGN_OR_RETURN(const std::vector<bool> keep, KeptFunctions(profile, arguments));
  ASSIGN_OR_RETURN(const Advice advice, Advise(profile, 1 + target, keep));
  const std::string path = arguments.Get(kAdviceFile).value_or("-");
  if (path != "-" || !output.json) {
    RETURN_IF_ERROR(WriteFile(profile, path, SelectorFileText(profile, advice)));
  }
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteAdvice(profile, advice, output.limit, json); });
  } else if (path != "-") {
    // Build systems run the compiler in other directories.
    Print(AdviceText(profile, advice, std::filesystem::absolute(path), output.limit, output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command AdviseCommand() {
  const std::vector<Option> own = {kAdviceFile, kTarget, kKeep};
  return {
      .name = "advise",
      .summary = "Say which functions to leave out, and what that would save",
      .description =
          "Writes a file of selectors for --callspan-exclude=@FILE or CALLSPAN_EXCLUDE=@FILE, with "
          "the slowdown and trace size that it predicts for the mode of the recording. The "
          "functions with the shortest calls go first; their time becomes their callers' self "
          "time.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = own + ThreadOptions() + OutputOptions(),
      .examples = {{"callspan advise --target=20% -o hot.txt", "Choose what to leave out"},
                   {"callspan c++ -O2 --callspan-exclude=@hot.txt app.cc", "Rebuild without it"}},
      .run = RunAdvise,
  };
}

}  // namespace callspan::cli
