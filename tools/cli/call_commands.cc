// SPDX-License-Identifier: Apache-2.0
// The views of single calls: sessions, calls, show and explain.
#include <algorithm>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/cli/view.h"
#include "tools/process/words.h"
#include "tools/report/call_report.h"
#include "tools/report/explain_report.h"
#include "tools/report/subtree_report.h"

namespace callspan::cli {
namespace {

// The table of percentiles and the notes take some of the screen.
constexpr size_t kLinesBesideCalls = 4;

std::vector<Option> ListOptions(const std::string& function_help) {
  return std::vector<Option>{
             {"function", "SELECTORS", function_help, {}, 'f'},
             {"thrown", "", "Only those that ended by an exception"},
             {"unclosed", "", "Only those that never ended"},
             PerThreadOption(),
         } +
         FilterOptions() + OutputOptions();
}

// A time range would cut the call, and the typical one.
std::vector<Option> OneCallOptions() {
  std::vector<Option> filters = FilterOptions();
  std::erase_if(filters,
                [](const Option& option) { return option.name == "from" || option.name == "to"; });
  return std::vector<Option>{
             {"id", "ID", "The call, from `sessions` or `calls` (default: the slowest session)"},
             {"function", "SELECTORS", "The slowest call of these functions", {}, 'f'},
         } +
         filters + OutputOptions();
}

absl::StatusOr<CallQuery> QueryOf(const Profile& profile, const Arguments& arguments,
                                  size_t limit) {
  CallQuery query = {.limit = limit, .all_threads = !arguments.Has("thread")};
  ASSIGN_OR_RETURN(query.functions, SelectedFunctions(profile, arguments));
  if (arguments.Has("thrown")) query.flags |= kSpanThrown;
  if (arguments.Has("unclosed")) query.flags |= kSpanUnclosed;
  return query;
}

absl::StatusOr<int> RunList(const Arguments& arguments, const std::string& noun,
                            decltype(ListCalls)* list_of) {
  ASSIGN_OR_RETURN(const Output output, OutputOf(arguments));
  ASSIGN_OR_RETURN(const Profile profile, LoadFromArguments(arguments));
  const bool screenful = !output.json && !arguments.Has("limit");
  const size_t rows =
      screenful ? std::max(output.limit, 2 * kLinesBesideCalls) - kLinesBesideCalls : output.limit;
  ASSIGN_OR_RETURN(CallQuery query, QueryOf(profile, arguments, rows));
  const bool per_thread = profile.split == Split::kByThread && !profile.threads.empty();
  std::vector<CallList> lists(per_thread ? profile.threads.size() : 1);
  for (uint32_t i = 0; i < lists.size(); ++i) {
    if (per_thread) query.thread = i;
    ASSIGN_OR_RETURN(lists[i], list_of(profile, query));
  }
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteCallList(profile, lists, noun, json); });
  } else {
    Print(CallListText(profile, lists, noun, driver::JoinForShell(arguments.operands()),
                       screenful ? kLinesBesideCalls : rows, output.style));
  }
  return FinishView(profile);
}

absl::StatusOr<int> RunSessions(const Arguments& arguments) {
  return RunList(arguments, "session", ListSessions);
}

absl::StatusOr<int> RunCalls(const Arguments& arguments) {
  return RunList(arguments, "call", ListCalls);
}

absl::StatusOr<CallId> SlowestCall(const Profile& profile, const Arguments& arguments) {
  const bool by_function = arguments.Has("function");
  if (!by_function && !HasSessions(profile)) {
    return Error(
        "name a call: --id takes one that `callspan calls` lists, and --function the slowest call "
        "of a function");
  }
  ASSIGN_OR_RETURN(const CallQuery query, QueryOf(profile, arguments, 1));
  ASSIGN_OR_RETURN(const CallList list, (by_function ? ListCalls : ListSessions)(profile, query));
  if (!list.calls.empty()) return list.calls[0].id;
  return Error(
      "no such call is on the timeline: record again with less strict --keep, --min-time "
      "or --budget");
}

absl::StatusOr<CallId> ChosenCall(const Profile& profile, const Arguments& arguments,
                                  const std::string& command) {
  RETURN_IF_ERROR(RequireTimeline(profile, "`" + command + "`"));
  const std::optional<std::string> text = arguments.Get("id");
  if (!text) return SlowestCall(profile, arguments);
  if (arguments.Has("function")) return Error("--id and --function both name a call: give one");
  if (const std::optional<CallId> id = CallId::Parse(*text)) return *id;
  return Error("'", Printable(*text),
               "' is not the id of a call, such as 2.14.1: `callspan sessions` and `callspan calls "
               "--function NAME` list them");
}

absl::StatusOr<int> RunShow(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Output output, OutputOf(arguments));
  SubtreeOptions options = {.fold = !arguments.Has("no-fold"), .limit = output.limit};
  ASSIGN_OR_RETURN(options.min_ns, arguments.GetDuration("min-time", 0));
  if (arguments.Has("min-time") && !arguments.Has("limit")) options.limit = kNoLimit;
  ASSIGN_OR_RETURN(const Profile profile, LoadFromArguments(arguments));
  ASSIGN_OR_RETURN(const CallId id, ChosenCall(profile, arguments, "show"));
  ASSIGN_OR_RETURN(const CallSubtree subtree, ReadCallSubtree(profile, id, options));
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteSubtree(profile, subtree, json); });
  } else {
    Print(SubtreeText(profile, subtree, output.style));
  }
  return FinishView(profile);
}

absl::StatusOr<int> RunExplain(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Output output, OutputOf(arguments));
  ASSIGN_OR_RETURN(const Profile profile, LoadFromArguments(arguments));
  ASSIGN_OR_RETURN(const CallId id, ChosenCall(profile, arguments, "explain"));
  ASSIGN_OR_RETURN(const auto explanations, ExplainCalls(profile, {id}, output.limit));
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteExplanation(profile, explanations[0], json); });
  } else {
    Print(ExplanationText(profile, explanations[0], !arguments.Has("limit"), output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command SessionsCommand() {
  return {
      .name = "sessions",
      .summary = "List the runs of the root functions, slowest first",
      .description =
          "A session is one run of a function that --roots named, when recording or here. The "
          "percentiles cover every finished session, also in time mode and whatever --keep kept. "
          "An id names the same call for as long as the file is the same.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = ListOptions("Only the sessions of these roots"),
      .examples = {{"callspan run --roots=handle_request --keep=slowest:100 -- ./server",
                    "Record for any length of time"},
                   {"callspan sessions", "Find the slow requests"}},
      .run = RunSessions,
  };
}

Command CallsCommand() {
  return {
      .name = "calls",
      .summary = "List single calls, slowest first",
      .description =
          "Needs a recording in trace mode. The percentiles cover the calls on the timeline whose "
          "start and end were recorded.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = ListOptions("Only the calls of these functions"),
      .examples = {{"callspan calls --function=db::get", "Its slowest calls, and its percentiles"},
                   {"callspan calls --thrown", "The calls that ended by an exception"}},
      .run = RunCalls,
  };
}

Command ShowCommand() {
  const std::vector<Option> own = {
      {"no-fold", "", "Give each call its own row, in the order of time"},
      {"min-time", "DURATION", "Sum the rows that are shorter (default: as fits the limit)"},
  };
  return {
      .name = "show",
      .summary = "Show what one call did",
      .description =
          "Repeated calls by one caller are one row, which has the start of the first and the id "
          "of the slowest.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = own + OneCallOptions(),
      .examples = {{"callspan show --id=2.14.1", "The calls under it"}},
      .run = RunShow,
  };
}

Command ExplainCommand() {
  return {
      .name = "explain",
      .summary = "Say why one call was slower than a typical one",
      .description =
          "Ranks the call paths by the self time that they took beyond a typical call of the same "
          "function, and says whether that was more calls, more CPU time, waiting or preemption. "
          "For a long wait it lists what the other threads were in, as far as that was kept.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = OneCallOptions(),
      .examples = {{"callspan explain", "Why the slowest session was slow"},
                   {"callspan explain --id=2.14.1", "The same for any call"}},
      .run = RunExplain,
  };
}

}  // namespace callspan::cli
