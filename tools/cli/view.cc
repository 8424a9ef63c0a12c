// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/view.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/pager.h"
#include "tools/report/json_fields.h"

namespace callspan::cli {
namespace {

// The items of a value, between commas.
std::vector<std::string> SplitList(const std::string& text) {
  std::vector<std::string> items;
  for (const absl::string_view item : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    items.emplace_back(absl::StripAsciiWhitespace(item));
  }
  return items;
}

absl::StatusOr<std::vector<uint32_t>> ParseNumbers(const std::string& text) {
  std::vector<uint32_t> numbers;
  for (const std::string& item : SplitList(text)) {
    if (!absl::SimpleAtoi(item, &numbers.emplace_back()))
      return Error("takes numbers, not '", item, "'");
  }
  return numbers;
}

// The items of all the values of an option that takes a list.
template <typename Item>
std::vector<Item> AllItems(const Arguments& arguments, const OptionOf<std::vector<Item>>& option) {
  std::vector<Item> all;
  for (const std::vector<Item>& items : arguments.GetAll(option))
    all.insert(all.end(), items.begin(), items.end());
  return all;
}

std::string AllSelectors(const Arguments& arguments, const OptionOf<std::string>& option) {
  return absl::StrJoin(arguments.GetAll(option), ",");
}

const auto kPid =
    ParsedOption<std::vector<uint32_t>>({"pid", "PIDS", "Only these processes"}, ParseNumbers);
const auto kRank =
    ParsedOption<std::vector<uint32_t>>({"rank", "RANKS", "Only these MPI ranks"}, ParseNumbers);
const auto kInclude = TextOption(
    {"include", "SELECTORS", "Show only these functions; the time of others is their caller's"});
const auto kExclude =
    TextOption({"exclude", "SELECTORS", "Leave out these functions; their callees still show"});
const auto kExcludeSubtree =
    TextOption({"exclude-subtree", "SELECTORS", "Hide these functions and all under them"});
const auto kRoots =
    TextOption({"roots", "SELECTORS", "Show only these functions and what is under them"});
const auto kDepth =
    PositiveCountOption({"depth", "N", "The deepest frame; time below it is self time"});
const auto kInline =
    Flag("inline", "In sampled stacks, show the calls that were inlined (default in `lines`)");
const auto kNoInline =
    Flag("no-inline", "Show only those of them that a selector names (default elsewhere)");
const auto kJson = Flag("json", "Print JSON");

}  // namespace

const OptionOf<std::vector<std::string>> kThreadOption = ParsedOption<std::vector<std::string>>(
    {"thread", "THREADS", "Only these threads, by id or name; * is a wildcard"}, SplitList);
const OptionOf<uint64_t> kFromOption = DurationOption(
    {"from", "DURATION", "Leave out what came before this time, counted from the start"});
const OptionOf<uint64_t> kToOption =
    DurationOption({"to", "DURATION", "Leave out what came after this time"});
const Option kPerThreadOption = Flag("per-thread", "Keep the threads apart");
const Option kNoValuesOption =
    Flag("no-values", "Leave out arguments and results, which may be secrets");
const Option kCorrectOption = Flag("correct", "Take the probes' estimated cost out of the times");
const OptionOf<FoldRecursion> kFoldRecursionOption =
    ChoiceOption({"fold-recursion", "HOW", "Merge recursive calls into the earlier call"},
                 std::vector<Named<FoldRecursion>>{{"none", FoldRecursion::kNone},
                                                   {"direct", FoldRecursion::kDirect},
                                                   {"conservative", FoldRecursion::kConservative},
                                                   {"full", FoldRecursion::kFull}});
const OptionOf<std::string> kFunctionOption = TextOption({"function", "SELECTORS", "", {}, 'f'});
const OptionOf<std::string> kSourceMapOption =
    TextOption({"source-map", "OLD=NEW", "Look in NEW for the source files that were in OLD"});
const OptionOf<uint64_t> kLimitOption = CountLimitOption(
    {"limit", "N", "The most rows, or `all` (default: a screenful of text, all JSON)", {}, 'n'},
    "all");

std::vector<Option> ThreadOptions() { return {kPid, kRank, kThreadOption}; }

std::vector<Option> FilterOptions() {
  return ThreadOptions() + std::vector<Option>{kInclude,  kExclude, kExcludeSubtree,
                                               kRoots,    kDepth,   kFromOption,
                                               kToOption, kInline,  kNoInline};
}

std::vector<Option> OutputOptions() { return {kJson, kLimitOption, kNoPagerOption}; }

LoadOptions LoadOptionsOf(const Arguments& arguments, bool usually_inline) {
  return {
      .inputs = arguments.operands,
      .pids = AllItems(arguments, kPid),
      .ranks = AllItems(arguments, kRank),
      .inlined_frames = arguments.Has(kInline) || (usually_inline && !arguments.Has(kNoInline)),
      .named_frames = {AllSelectors(arguments, kInclude), AllSelectors(arguments, kExcludeSubtree),
                       AllSelectors(arguments, kRoots), AllSelectors(arguments, kFunctionOption)},
      .values = !arguments.Has(kNoValuesOption)};
}

absl::StatusOr<ViewOptions> ViewOptionsOf(const Arguments& arguments) {
  ViewOptions view = {
      .threads = AllItems(arguments, kThreadOption),
      .paths = {AllSelectors(arguments, kInclude), AllSelectors(arguments, kExclude),
                AllSelectors(arguments, kExcludeSubtree), AllSelectors(arguments, kRoots)},
      .range = {arguments.Get(kFromOption).value_or(0),
                arguments.Get(kToOption).value_or(TimeRange::kForever)},
      .split = arguments.Has(kPerThreadOption) ? Split::kByThread : Split::kNone,
      .fold = arguments.Get(kFoldRecursionOption).value_or(FoldRecursion::kNone),
      .correct = arguments.Has(kCorrectOption),
  };
  if (view.range.from_ns >= view.range.to_ns) return Error("--to must be later than --from");
  if (const std::optional<uint64_t> depth = arguments.Get(kDepth);
      depth && *depth < view.paths.depth) {
    view.paths.depth = static_cast<uint32_t>(*depth);
  }
  return view;
}

absl::StatusOr<Profile> LoadFromArguments(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const ViewOptions view, ViewOptionsOf(arguments));
  return LoadProfile(LoadOptionsOf(arguments), view);
}

absl::StatusOr<std::vector<bool>> SelectedFunctions(const Profile& profile,
                                                    const Arguments& arguments) {
  if (!arguments.Has(kFunctionOption)) return std::vector<bool>();
  return SelectFunctions(profile.functions, "--function", AllSelectors(arguments, kFunctionOption));
}

Output OutputOf(const Arguments& arguments) {
  const bool json = arguments.Has(kJson);
  return {json, arguments.Get(kLimitOption).value_or(json ? kNoLimit : ScreenfulOfRows()),
          StyleOf(stdout)};
}

void PrintJson(const Profile& profile, absl::FunctionRef<void(JsonWriter&)> write_fields) {
  JsonWriter json(stdout);
  BeginResult(profile, json);
  WriteLowerBounds(profile.costs.lower_bounds, json);
  write_fields(json);
  EndResult(profile.warnings, json);
  Print("\n");
}

int FinishView(const Warnings& warnings) {
  PrintWarnings(warnings);
  return warnings.damaged() ? kExitDamaged : kExitDone;
}

}  // namespace callspan::cli
