// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/view.h"
#include "tools/diff/compare_runs.h"
#include "tools/page/page.h"
#include "tools/page/shell.h"
#include "tools/page/terminal_words.h"
#include "tools/process/process.h"

namespace callspan::cli {
namespace {

constexpr char kDefaultOutput[] = "callspan.html";

const auto kPageFile =
    TextOption({"out", "FILE", absl::StrCat("The page (default ", kDefaultOutput, ")"), {}, 'o'});
const auto kOpen = Flag("open", "Show it with $BROWSER, or else xdg-open");
const auto kPageBaseRuns = TextOption({"base", "RECORDING...", "Compare with these earlier runs"});
const auto kNoSource = Flag("no-source", "Leave out the text of source files");
const auto kMaxCalls = PositiveCountOption(
    {"max-calls", "N",
     absl::StrCat("The most calls or samples that the timeline draws singly (default ",
                  page::kDefaultTimelineCalls, ")")});

absl::StatusOr<page::PageOptions> PageOptionsOf(const Arguments& arguments) {
  page::PageOptions options;
  options.source_text = !arguments.Has(kNoSource);
  ASSIGN_OR_RETURN(options.source_map, SourceMap::Parse(arguments.GetAll(kSourceMapOption)));
  options.timeline_calls = arguments.Get(kMaxCalls).value_or(options.timeline_calls);

  return options;
}

// Verdicts and order depend on the metric, so the runs are compared by each that the page offers.
absl::StatusOr<std::vector<Diff>> CompareByEachMetric(DiffOptions options) {
  std::vector<Diff> diffs;
  options.match_tree = true;
  ASSIGN_OR_RETURN(Diff first, CompareRuns(options));
  diffs.push_back(std::move(first));
  options.match_tree = false;
  for (const Metric metric : kComparedMetrics) {
    if (metric == diffs[0].metric || !HasMetric(diffs[0].has, metric)) continue;
    options.metric = metric;
    ASSIGN_OR_RETURN(Diff diff, CompareRuns(options));
    diffs.push_back(std::move(diff));
  }
  return diffs;
}

// The profile is the new side of the comparison, so a warning that both have is not counted twice.
void AddComparisonWarnings(const Diff& diff, Profile& profile) {
  for (const Warning& warning : diff.warnings.all()) {
    if (std::ranges::count(profile.warnings.all(), warning.message, &Warning::message) > 0)
      continue;
    profile.warnings.Add(warning);
  }
}

// A range can be chosen in the page. Loading the shortest one shows what any would warn of.
absl::StatusOr<std::vector<Warning>> RangeWarnings(const LoadedRecording& recording,
                                                   const Profile& whole) {
  std::vector<Warning> added;
  if (!whole.has.timeline) return added;
  ASSIGN_OR_RETURN(const Profile instant, recording.View({.range = {0, 1}}));
  for (const Warning& warning : instant.warnings.all()) {
    if (std::ranges::count(whole.warnings.all(), warning.code, &Warning::code) == 0) {
      added.push_back(warning);
    }
  }
  return added;
}

absl::Status OpenInBrowser(const std::string& path) {
  const char* chosen = std::getenv("BROWSER");
  const std::string browser = chosen != nullptr && *chosen != '\0' ? chosen : "xdg-open";
  const absl::StatusOr<int> status = RunAndWait({browser, std::filesystem::absolute(path)});
  if (status.ok() && *status == 0) return absl::OkStatus();
  return Error("`", browser, "` could not show the page: open ", path,
               " yourself, or name a browser in the variable BROWSER");
}

struct Written {
  Profile profile;
  uint64_t bytes;
};

absl::StatusOr<Written> Write(const Arguments& arguments, const std::string& path) {
  const Progress progress("writing the page");
  ASSIGN_OR_RETURN(page::PageOptions options, PageOptionsOf(arguments));
  const LoadOptions load = LoadOptionsOf(arguments);
  ASSIGN_OR_RETURN(const ViewOptions view, ViewOptionsOf(arguments));
  ASSIGN_OR_RETURN(const LoadedRecording recording, LoadedRecording::Load(load));
  ASSIGN_OR_RETURN(Profile profile, recording.View(page::ViewForPage(view)));
  options.all_threads = view.threads.empty();
  options.fold = view.fold;
  ASSIGN_OR_RETURN(options.range_warnings, RangeWarnings(recording, profile));
  if (page::UnfinishedCount(profile) > 0) {
    ASSIGN_OR_RETURN(options.stacks, ReadUnfinishedStacks(load));
  }
  if (arguments.Has(kPageBaseRuns)) {
    ASSIGN_OR_RETURN(options.diffs,
                     CompareByEachMetric({.inputs = {arguments.GetAll(kPageBaseRuns), load.inputs},
                                          .load = load,
                                          .view = page::ViewForPage(view)}));
  }
  ASSIGN_OR_RETURN(OutputFile file, CreateOutput(profile, path));
  ASSIGN_OR_RETURN(const uint64_t bytes, page::WritePage(profile, options, file.stream()));
  RETURN_IF_ERROR(file.Commit());
  if (!options.diffs.empty()) AddComparisonWarnings(options.diffs[0], profile);
  return Written{std::move(profile), bytes};
}

absl::StatusOr<int> RunHtml(const Arguments& arguments) {
  if (page::Shell().empty()) {
    return Error(
        "this callspan was built without the page: install Node.js and npm, and build it "
        "again with CALLSPAN_BUILD_PAGE=ON");
  }
  const std::string path = arguments.Get(kPageFile).value_or(kDefaultOutput);
  if (path == "-" && arguments.Has(kOpen)) return Error("--open needs a file: give -o FILE");
  ASSIGN_OR_RETURN(const Written written, Write(arguments, path));
  const int status = FinishView(written.profile);
  if (path != "-") Say(absl::StrCat("wrote ", path, " (", FormatBytes(written.bytes), ")"));
  if (arguments.Has(kOpen)) RETURN_IF_ERROR(OpenInBrowser(path));
  return status;
}

}  // namespace

Command HtmlCommand() {
  return {
      .name = "html",
      .summary = "Write every view as one page that works offline",
      .description =
          "The page has an overview, flame graphs, the functions, the tree, the call graph, the "
          "timeline, sessions and source lines. It needs no server and makes no request, so it "
          "can be sent to a colleague; it holds the source text unless --no-source is given.\n\n"
          "A long timeline is thinned to its longest calls, and the page says so. Totals stay "
          "exact. --from and --to give a part of it in more detail.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options =
          std::vector<Option>{
              kPageFile,
              kOpen,
              kPageBaseRuns,
              kNoSource,
              kNoValuesOption,
              kSourceMapOption,
              kMaxCalls,
              kCorrectOption,
              kFoldRecursionOption,
          } +
          FilterOptions(),
      .examples = {{"callspan html --open", "Look at the newest run here"},
                   {"callspan html new.cspan --base old.cspan -o change.html",
                    "Add a differential flame graph and table"}},
      .run = RunHtml,
  };
}

}  // namespace callspan::cli
