// SPDX-License-Identifier: Apache-2.0
#include <cstdio>
#include <utility>

#include "tools/base/status_macros.h"
#include "tools/calls/replay.h"
#include "tools/cli/pager.h"
#include "tools/cli/view.h"
#include "tools/report/replay_report.h"
#include "tools/stream/spans.h"

namespace callspan::cli {
namespace {

// These are written out one by one, since the next may be long in coming.
constexpr size_t kUnbufferedLines = 1000;

const auto kEachCall = Flag("no-fold", "Give each call its own row, as JSON always does");
const auto kShortestCall =
    DurationOption({"min-time", "DURATION", "Leave out the calls that are shorter"});

bool ReaderIsGone() { return std::ferror(stdout) != 0; }

absl::Status PrintReplayText(Profile& profile, const ReplayOptions& options, size_t limit,
                             const TextStyle& style) {
  ReplayText text(profile, style);
  // A screenful is held back, which shows whether the pager is needed.
  const size_t screenful = TerminalHeight();
  std::string unprinted = text.Heading();
  size_t lines = 0;
  bool cut = false;
  RETURN_IF_ERROR(Replay(profile, options, [&](const ReplayRow& row) {
    cut = lines == limit;
    if (cut) return false;
    unprinted += text.Line(row);
    if (++lines >= screenful) {
      Print(unprinted);
      unprinted.clear();
      if (lines < kUnbufferedLines) std::fflush(stdout);
    }
    return !ReaderIsGone();
  }));
  if (lines == 0) unprinted += "No call on the timeline matches these options.\n";
  if (cut) unprinted += style.Dim("More rows follow: --limit=all shows every row") + "\n";
  Print(unprinted + text.Legend());
  return absl::OkStatus();
}

// The markers take a second reading, since keeping them would take memory without bound.
absl::Status WriteReplay(Profile& profile, uint64_t min_ns, size_t limit, JsonWriter& json) {
  size_t markers = 0;
  size_t calls = 0;
  json.Key("calls").BeginArray();
  absl::Status status = Replay(profile, {.fold = false, .min_ns = min_ns, .whole_calls = true},
                               [&](const ReplayRow& row) {
                                 if (row.kind == ReplayKind::kMarker) return ++markers != 0;
                                 if (calls++ == limit) return false;
                                 WriteReplayRow(profile, row, json);
                                 return !ReaderIsGone();
                               });
  json.EndArray().Key("markers").BeginArray();
  if (status.ok() && markers != 0 && !ReaderIsGone()) {
    status = Replay(profile, {.fold = false, .min_ns = min_ns}, [&](const ReplayRow& row) {
      if (row.kind != ReplayKind::kMarker) return true;
      WriteReplayRow(profile, row, json);
      return --markers != 0 && !ReaderIsGone();
    });
  }
  json.EndArray();
  return status;
}

absl::StatusOr<int> RunReplay(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  ASSIGN_OR_RETURN(ViewOptions view, ViewOptionsOf(arguments));
  // The totals of a range would take a reading of the whole timeline before the first row.
  const TimeRange range = std::exchange(view.range, {});
  ASSIGN_OR_RETURN(Profile profile, LoadProfile(LoadOptionsOf(arguments), view));
  RETURN_IF_ERROR(RequireTimeline(profile, "`replay`"));
  RETURN_IF_ERROR(CheckRange(profile, range));
  profile.range = range;
  profile.has.calls &= range.whole();  // The headline would count those of the whole run.
  const uint64_t min_ns = arguments.Get(kShortestCall).value_or(0);
  const size_t limit = arguments.Get(kLimitOption).value_or(kNoLimit);
  absl::Status status;
  if (output.json) {
    PrintJson(profile,
              [&](JsonWriter& json) { status = WriteReplay(profile, min_ns, limit, json); });
  } else {
    status = PrintReplayText(profile, {!arguments.Has(kEachCall), min_ns}, limit, output.style);
  }
  RETURN_IF_ERROR(status);
  return FinishView(profile);
}

}  // namespace

Command ReplayCommand() {
  std::vector<Option> options =
      std::vector<Option>{kEachCall, kShortestCall} + FilterOptions() + OutputOptions();
  for (Option& option : options) {
    if (option.name == kLimitOption.name) option.help = "The most rows (default: all)";
  }
  return {
      .name = "replay",
      .summary = "Print the calls in the order in which they were made",
      .description =
          "Needs a recording in trace mode. Threads are interleaved, and repeats are one row with "
          "the start of the first and the time of all. A call with very much under it has braces, "
          "and its time is at the closing one.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = std::move(options),
      .examples = {{"callspan replay --depth=3", "The outline of the run"},
                   {"callspan replay --roots=parse --min-time=10us",
                    "The longer calls under `parse`"}},
      .run = RunReplay,
  };
}

}  // namespace callspan::cli
