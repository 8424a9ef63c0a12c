// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/call_choice.h"

#include <algorithm>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/cli/view.h"
#include "tools/process/words.h"
#include "tools/report/call_report.h"

namespace callspan::cli {
namespace {

// The table of percentiles and the notes take some of the screen.
constexpr size_t kLinesBesideCalls = 4;

const auto kThrown = Flag("thrown", "Only those that ended by an exception");
const auto kUnclosed = Flag("unclosed", "Only those that never ended");
const auto kOrder =
    ChoiceOption({"sort", "COLUMN", "The order of the rows (default: wall)"}, kCallOrderNames);
const auto kWhere = ParsedOption<ValueCondition>(
    {"where", "CONDITION", "Only those with such a value or label: key=a, 'size>9', label~GET"},
    ValueCondition::Parse);
const auto kGroupByValue = ParsedOption<ValueName>(
    {"group-by", "NAME", "Give percentiles for each value of an argument, `result` or `label`"},
    ValueName::Parse);
const auto kId =
    TextOption({"id", "ID", "The call, from `sessions` or `calls` (default: the slowest session)"});

absl::StatusOr<CallQuery> QueryOf(const Profile& profile, const Arguments& arguments,
                                  size_t limit) {
  CallQuery query = {.limit = limit, .all_threads = !arguments.Has(kThreadOption)};
  ASSIGN_OR_RETURN(query.functions, SelectedFunctions(profile, arguments));
  if (arguments.Has(kThrown)) query.flags |= kSpanThrown;
  if (arguments.Has(kUnclosed)) query.flags |= kSpanUnclosed;
  query.order = arguments.Get(kOrder).value_or(CallOrder::kWall);
  if (!CanOrderBy(profile.has, query.order)) {
    return Error(
        "this recording has no CPU times for --sort=", NameIn(kCallOrderNames, query.order),
        ": sort by wall, or record again without --cpu-time=off");
  }
  query.values = {arguments.GetAll(kWhere), arguments.Get(kGroupByValue)};
  return query;
}

absl::StatusOr<CallId> SlowestCall(Profile& profile, const Arguments& arguments) {
  const bool by_function = arguments.Has(kFunctionOption);
  if (!by_function && !HasSessions(profile)) {
    return Error(
        "name a call: --id takes one that `callspan calls` lists, and --function the slowest call "
        "of a function");
  }
  ASSIGN_OR_RETURN(const CallQuery query, QueryOf(profile, arguments, 1));
  ASSIGN_OR_RETURN(const CallList list, (by_function ? ListCalls : ListSessions)(profile, query));
  if (!list.calls.empty()) return list.calls[0].id;
  if (arguments.Has(kWhere))
    return Error("no call on the timeline passes --where: `calls --group-by` lists the values");
  return Error(
      "no such call is on the timeline: record again with less strict --keep, --min-time "
      "or --budget");
}

}  // namespace

std::vector<Option> ListOptions(const std::string& function_help) {
  return std::vector<Option>{
             WithHelp(kFunctionOption, function_help),
             kOrder,
             kThrown,
             kUnclosed,
             kWhere,
             kGroupByValue,
             kPerThreadOption,
         } +
         FilterOptions() + OutputOptions();
}

// A time range would cut the call, and the typical one.
std::vector<Option> OneCallOptions() {
  std::vector<Option> filters = FilterOptions();
  std::erase_if(filters, [](const Option& option) {
    return option.name == kFromOption.name || option.name == kToOption.name;
  });
  return std::vector<Option>{
             kId,
             WithHelp(kFunctionOption, "The slowest call of these functions"),
             kWhere,
         } +
         filters + OutputOptions();
}

absl::StatusOr<int> RunCallList(const Arguments& arguments, const std::string& noun,
                                decltype(ListCalls)* list_of) {
  const Output output = OutputOf(arguments);
  ASSIGN_OR_RETURN(Profile profile, LoadFromArguments(arguments));
  const bool screenful = !output.json && !arguments.Has(kLimitOption);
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
    Print(CallListText(profile, lists, noun, JoinForShell(arguments.operands),
                       screenful ? kLinesBesideCalls : rows, output.style));
  }
  return FinishView(profile);
}

absl::StatusOr<CallId> ChosenCall(Profile& profile, const Arguments& arguments,
                                  const std::string& command) {
  RETURN_IF_ERROR(RequireTimeline(profile, "`" + command + "`"));
  const std::optional<std::string> text = arguments.Get(kId);
  if (!text) return SlowestCall(profile, arguments);
  if (arguments.Has(kFunctionOption))
    return Error("--id and --function both name a call: give one");
  if (arguments.Has(kWhere)) return Error("--id and --where both name a call: give one");
  if (const std::optional<CallId> id = CallId::Parse(*text)) return *id;
  return Error("'", Printable(*text),
               "' is not the id of a call, such as 2.14.1: `callspan sessions` and `callspan calls "
               "--function NAME` list them");
}

}  // namespace callspan::cli
