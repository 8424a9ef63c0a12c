// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/view.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/report/json_fields.h"

namespace callspan::cli {
namespace {

// The values of an option that may be repeated, and may hold several between commas.
std::vector<std::string> ListOf(const Arguments& arguments, const std::string& option) {
  std::vector<std::string> items;
  for (const std::string& value : arguments.GetAll(option)) {
    for (const absl::string_view item : absl::StrSplit(value, ',', absl::SkipWhitespace())) {
      items.emplace_back(absl::StripAsciiWhitespace(item));
    }
  }
  return items;
}

absl::StatusOr<std::vector<uint32_t>> NumbersOf(const Arguments& arguments,
                                                const std::string& option) {
  std::vector<uint32_t> numbers;
  for (const std::string& item : ListOf(arguments, option)) {
    if (!absl::SimpleAtoi(item, &numbers.emplace_back())) {
      return Error("--", option, " takes numbers, not '", item, "'");
    }
  }
  return numbers;
}

absl::StatusOr<PathOptions> PathOptionsOf(const Arguments& arguments) {
  const auto selectors = [&](const char* option) {
    return absl::StrJoin(arguments.GetAll(option), ",");
  };
  PathOptions paths = {selectors("include"), selectors("exclude"), selectors("exclude-subtree"),
                       selectors("roots")};
  ASSIGN_OR_RETURN(const uint64_t depth, arguments.GetCount("depth", paths.depth));
  if (depth == 0) return Error("--depth must be at least 1");
  paths.depth = static_cast<uint32_t>(std::min<uint64_t>(depth, paths.depth));
  return paths;
}

}  // namespace

std::vector<Option> ThreadOptions() {
  return {
      {"pid", "PIDS", "Only these processes"},
      {"rank", "RANKS", "Only these MPI ranks"},
      {"thread", "THREADS", "Only these threads, by id or name; * is a wildcard"},
  };
}

std::vector<Option> FilterOptions() {
  return ThreadOptions() +
         std::vector<Option>{
             {"include", "SELECTORS",
              "Show only these functions; the time of others is their caller's"},
             {"exclude", "SELECTORS", "Leave out these functions; their callees still show"},
             {"exclude-subtree", "SELECTORS", "Hide these functions and all under them"},
             {"roots", "SELECTORS", "Show only these functions and what is under them"},
             {"depth", "N", "The deepest frame; time below it is self time"},
             {"from", "DURATION", "Leave out what came before this time, counted from the start"},
             {"to", "DURATION", "Leave out what came after this time"},
             {"no-inline", "", "In sampled stacks, leave out the calls that were inlined"},
         };
}

Option PerThreadOption() { return {"per-thread", "", "Keep the threads apart"}; }

Option CorrectOption() {
  return {"correct", "", "Take the probes' estimated cost out of the times"};
}

Option FoldRecursionOption() {
  // In the order of FoldRecursion.
  return {"fold-recursion",
          "HOW",
          "Merge recursive calls into the earlier call",
          {"none", "direct", "conservative", "full"}};
}

std::vector<Option> OutputOptions() {
  return {
      {"json", "", "Print JSON"},
      {.name = "limit",
       .value_name = "N",
       .help = "The most rows, or `all` (default: a screenful of text, all JSON)",
       .letter = 'n',
       .suggestions = {"all"}},
  };
}

absl::StatusOr<LoadOptions> LoadOptionsOf(const Arguments& arguments) {
  LoadOptions options;
  options.inputs = arguments.operands();
  ASSIGN_OR_RETURN(options.pids, NumbersOf(arguments, "pid"));
  ASSIGN_OR_RETURN(options.ranks, NumbersOf(arguments, "rank"));
  options.threads = ListOf(arguments, "thread");
  ASSIGN_OR_RETURN(options.paths, PathOptionsOf(arguments));
  ASSIGN_OR_RETURN(options.range.from_ns, arguments.GetDuration("from", 0));
  ASSIGN_OR_RETURN(options.range.to_ns, arguments.GetDuration("to", TimeRange::kForever));
  options.split = arguments.Has("per-thread") ? Split::kByThread : Split::kNone;
  options.fold = static_cast<FoldRecursion>(arguments.GetChoice(FoldRecursionOption()));
  options.inlined_frames = !arguments.Has("no-inline");
  options.correct = arguments.Has("correct");
  return options;
}

absl::StatusOr<Profile> LoadFromArguments(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const LoadOptions options, LoadOptionsOf(arguments));
  return LoadProfile(options);
}

absl::StatusOr<std::vector<bool>> SelectedFunctions(const Profile& profile,
                                                    const Arguments& arguments) {
  if (!arguments.Has("function")) return std::vector<bool>();
  return SelectFunctions(profile.functions, "--function",
                         absl::StrJoin(arguments.GetAll("function"), ","));
}

absl::StatusOr<Output> OutputOf(const Arguments& arguments) {
  Output output = {arguments.Has("json"), kNoLimit, StyleOf(stdout)};
  if (absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(arguments.Get("limit").value_or("")),
                             "all"))
    return output;
  ASSIGN_OR_RETURN(const uint64_t limit,
                   arguments.GetCount("limit", output.json ? kNoLimit : ScreenfulOfRows()));
  if (limit != 0) output.limit = limit;
  return output;
}

void PrintJson(const Profile& profile, absl::FunctionRef<void(JsonWriter&)> write_fields) {
  JsonWriter json(stdout);
  BeginResult(profile, json);
  write_fields(json);
  EndResult(profile.warnings, json);
  Print("\n");
}

int FinishView(const Warnings& warnings) {
  PrintWarnings(warnings);
  return warnings.damaged() ? kExitDamaged : kExitDone;
}

}  // namespace callspan::cli
