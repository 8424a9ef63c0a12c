// SPDX-License-Identifier: Apache-2.0
#include "tools/report/call_report.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/report/cost_columns.h"
#include "tools/report/json_fields.h"
#include "tools/report/value_report.h"

namespace callspan {
namespace {

constexpr uint32_t kPercents[] = {50, 90, 99};

std::string CallName(const Profile& profile, const Call& call) {
  return profile.functions[call.function].label + call.values.Text() +
         (call.label.empty() ? "" : " \"" + call.label + "\"") + SpanFlagsText(call.flags);
}

}  // namespace

std::string PercentilesText(const Profile& profile, const CallList& list, const std::string& noun,
                            size_t limit, const TextStyle& style) {
  TextTable table({{noun + "s"}, {"p50"}, {"p90"}, {"p99"}, {"max"}, {"function", Align::kLeft}});
  const size_t shown = std::min(list.functions.size(), limit);
  bool partial = false;
  bool only_slow = false;
  for (const FunctionTimes& row : std::span(list.functions).first(shown)) {
    const auto cell = [&](uint64_t ns) {
      return row.times.count() == 0 ? "-" : FormatDuration(ns);
    };
    std::vector<std::string> cells = {FormatCount(row.times.count())};
    if (row.calls > row.times.count()) {
      cells[0] += " of " + FormatCount(row.calls);
      partial |= !row.only_slow;
    }
    only_slow |= row.only_slow;
    for (const uint32_t percent : kPercents)
      cells.push_back(row.only_slow ? "-" : cell(row.times.Percentile(percent)));
    cells.push_back(cell(row.times.max_ns()));
    cells.push_back(profile.functions[row.function].label);
    table.AddRow(std::move(cells));
  }
  return table.Render(style) + MoreRowsNote(list.functions.size() - shown, "function", style) +
         (partial ? style.Dim("Percentiles cover the " + noun +
                              "s that are selected and whose start and end were kept.") +
                        "\n"
                  : "") +
         (only_slow ? style.Dim("No percentiles where " + noun +
                                "s were kept for being slow, by --keep or --min-time.") +
                          "\n"
                    : "");
}

std::string GroupsText(const CallList& list, const std::string& noun, const TextStyle& style,
                       size_t limit) {
  TextTable table({{noun + "s"},
                   {"total"},
                   {"p50"},
                   {"p90"},
                   {"p99"},
                   {"max"},
                   {"slowest"},
                   {Printable(list.grouped_by), Align::kLeft, ShortenMiddle}});
  const size_t shown = std::min(list.value_groups.size(), limit);
  uint64_t grouped = 0;
  for (const ValueGroup& row : list.value_groups) grouped += row.times.count();
  for (const ValueGroup& row : std::span(list.value_groups).first(shown)) {
    std::vector<std::string> cells = {FormatCount(row.times.count()), FormatDuration(row.wall_ns)};
    for (const uint32_t percent : kPercents)
      cells.push_back(list.groups_only_slow ? "-" : FormatDuration(row.times.Percentile(percent)));
    const char* without_value = row.is_rest ? "(other values)" : "(none)";
    cells.insert(cells.end(), {FormatDuration(row.times.max_ns()), row.slowest_id.ToString(),
                               row.value.is_known() ? row.value.Text() : without_value});
    table.AddRow(std::move(cells));
  }
  return table.Render(style) + MoreRowsNote(list.value_groups.size() - shown, "group", style) +
         (grouped < list.times.count()
              ? style.Dim("Groups cover the " + FormatCount(grouped, noun) + " on the timeline" +
                          (list.groups_only_slow ? ", which were kept for being slow." : ".")) +
                    "\n"
              : "");
}

std::string CallsText(const Profile& profile, const CallList& list, const TextStyle& style) {
  const bool many_processes = profile.processes.size() > 1;
  std::vector<Column> columns = {{"id"}, {"wall"}};
  const bool by_self = list.order == CallOrder::kSelf;
  const bool by_calls = list.order == CallOrder::kCalls;
  if (by_self) columns.push_back({"self"});
  if (profile.has.cpu) columns.insert(columns.end(), {{"cpu"}, {"blocked"}, {"preempted"}});
  const bool has_queued =
      list.order == CallOrder::kQueued || std::ranges::any_of(list.calls, &Call::queued_ns);
  if (has_queued) columns.push_back({"queued"});
  if (by_calls) columns.push_back({"calls"});
  columns.push_back({"start"});
  if (many_processes) columns.push_back({"pid"});
  columns.insert(columns.end(), {{"thread"}, {"function", Align::kLeft}});
  TextTable table(std::move(columns));
  for (const Call& call : list.calls) {
    std::vector<std::string> cells = {call.id.ToString(), FormatDuration(call.wall_ns)};
    if (by_self) cells.push_back(FormatDuration(call.self_wall_ns));
    if (profile.has.cpu) {
      cells.insert(cells.end(), {FormatDuration(call.cpu_ns()), FormatDuration(call.blocked_ns()),
                                 FormatDuration(call.preempted_ns)});
    }
    if (has_queued) cells.push_back(FormatDuration(call.queued_ns));
    if (by_calls) cells.push_back(FormatCount(call.calls_under));
    cells.push_back(FormatDuration(call.start_ns));
    if (many_processes) cells.push_back(std::to_string(PidOf(profile, call)));
    cells.insert(cells.end(), {std::to_string(call.tid), CallName(profile, call)});
    table.AddRow(std::move(cells));
    if (!call.values.empty()) table.KeepWhole();
  }
  return table.Render(style);
}

namespace {

std::string EndingsNote(const CallList& list, const std::string& noun) {
  const auto note = [&](uint64_t count, SpanFlags flag, const char* what) -> std::string {
    const auto listed = std::ranges::count_if(
        list.calls, [&](const Call& call) { return (call.flags & flag) != 0; });
    return count == static_cast<uint64_t>(listed) ? "" : FormatCount(count, noun) + what;
  };
  return note(list.thrown, kSpanThrown, " ended by an exception: --thrown lists them.\n") +
         note(list.unclosed, kSpanUnclosed, " never ended: --unclosed lists them.\n");
}

void WritePercentiles(const TimeDistribution& times, bool only_slow, JsonWriter& json) {
  const bool any = times.count() != 0;
  json.Key("percentiles").BeginObject().Field("count", times.count());
  for (const uint32_t percent : kPercents) {
    json.FieldIf(any && !only_slow, absl::StrCat("p", percent, "_ns"), times.Percentile(percent));
  }
  json.FieldIf(any, "max_ns", times.max_ns()).Field("exact", times.exact());
  json.Field("only_slow", only_slow).EndObject();
}

void WriteFunctionTimes(const Profile& profile, uint32_t group, const FunctionTimes& row,
                        JsonWriter& json) {
  json.BeginObject();
  WriteName(profile, row.function, json);
  WriteGroup(profile, group, json);
  json.Field("calls", row.calls);
  WritePercentiles(row.times, row.only_slow, json);
  json.Key("histogram").BeginArray();
  for (const HistogramBucket& bucket : row.times.Histogram()) {
    json.BeginObject().Field("from_ns", bucket.from_ns).Field("to_ns", bucket.to_ns);
    json.Field("count", bucket.count).EndObject();
  }
  json.EndArray().EndObject();
}

void WriteValueGroup(const Profile& profile, const CallList& list, const ValueGroup& row,
                     JsonWriter& json) {
  WriteCallValue(row.value, json.BeginObject());
  WriteGroup(profile, list.group, json);
  json.Field("other_values", row.is_rest).Field("wall_ns", row.wall_ns);
  json.Field("slowest_id", row.slowest_id.ToString());
  WritePercentiles(row.times, list.groups_only_slow, json);
  json.EndObject();
}

std::string ListText(const Profile& profile, const CallList& list, const std::string& noun,
                     size_t limit, const TextStyle& style) {
  const std::string percentiles = PercentilesText(profile, list, noun, limit, style) + "\n";
  if (!profile.has.timeline) {
    return percentiles +
           "To list single sessions, record with --mode=trace, or --keep=slowest:100.\n";
  }
  if (list.calls.empty()) {
    return percentiles +
           "None is on the timeline: --keep, --min-time or --budget left them out when the "
           "program was recorded.\n";
  }
  if (!list.grouped_by.empty())
    return percentiles + GroupsText(list, noun, style, list.calls.size());
  return percentiles + CallsText(profile, list, style) +
         MoreRowsNote(list.found - list.calls.size(), noun, style) + EndingsNote(list, noun);
}

}  // namespace

std::string CallListText(const Profile& profile, const std::vector<CallList>& lists,
                         const std::string& noun, const std::string& inputs, size_t limit,
                         const TextStyle& style) {
  std::string text;
  const Call* slowest = nullptr;
  for (const CallList& list : lists) {
    if (list.functions.empty()) continue;
    text += "\n";
    if (profile.split != Split::kNone) {
      absl::StrAppend(&text, style.Bold(Printable(profile.groups[list.group].name)), "\n");
    }
    text += ListText(profile, list, noun, limit, style);
    for (const Call& call : list.calls) {
      if (slowest == nullptr || call.wall_ns > slowest->wall_ns) slowest = &call;
    }
  }
  if (text.empty()) text = "\nNo " + noun + " matches these options.\n";
  if (slowest != nullptr) {
    text += style.Dim("`callspan explain --id " + slowest->id.ToString() +
                      (inputs.empty() ? "" : " " + Printable(inputs)) +
                      "` says why it was slow; `show` prints its calls.") +
            "\n";
  }
  return Headline(profile, style) + text;
}

void WriteCallList(const Profile& profile, const std::vector<CallList>& lists,
                   const std::string& noun, JsonWriter& json) {
  uint64_t found = 0;
  TimeDistribution times;
  bool only_slow = false;
  json.Key(noun + "s").BeginArray();
  for (const CallList& list : lists) {
    found += list.found;
    times.Add(list.times);
    only_slow |= std::ranges::any_of(list.functions, &FunctionTimes::only_slow);
    for (const Call& call : list.calls) {
      json.BeginObject();
      WriteCall(profile, call, json);
      json.EndObject();
    }
  }
  json.EndArray().Field("on_timeline", found);
  WritePercentiles(times, only_slow, json);
  json.Key("functions").BeginArray();
  for (const CallList& list : lists) {
    for (const FunctionTimes& row : list.functions)
      WriteFunctionTimes(profile, list.group, row, json);
  }
  json.EndArray();
  if (lists[0].grouped_by.empty()) return;
  json.Field("group_by", lists[0].grouped_by).Key("groups").BeginArray();
  for (const CallList& list : lists) {
    const size_t shown = std::min(list.value_groups.size(), list.calls.size());
    for (const ValueGroup& row : std::span(list.value_groups).first(shown))
      WriteValueGroup(profile, list, row, json);
  }
  json.EndArray();
}

void WriteCall(const Profile& profile, const Call& call, JsonWriter& json) {
  json.Field("id", call.id.ToString());
  WriteName(profile, call.function, json);
  json.FieldIf(!call.label.empty(), "label", call.label);
  WriteCallValues(call.values, json);
  json.Field("pid", PidOf(profile, call)).Field("thread", call.tid);
  json.Field("thread_name", profile.threads[call.thread].name);
  json.Field("start_ns", call.start_ns).Field("wall_ns", call.wall_ns);
  json.Field("self_wall_ns", call.self_wall_ns);
  json.FieldIf(profile.has.cpu, "cpu_ns", call.cpu_ns());
  json.FieldIf(profile.has.cpu, "wait_ns", call.wait_ns);
  json.FieldIf(profile.has.cpu, "preempted_ns", call.preempted_ns);
  json.Field("queued_ns", call.queued_ns);
  json.Field("calls_under", call.calls_under);
  WriteSpanFlags(call.flags, json);
}

void WriteSpanFlags(uint8_t flags, JsonWriter& json) {
  json.Field("unclosed", (flags & kSpanUnclosed) != 0);
  WriteLowerBounds(LowerBoundsOf(flags), json);
  json.Field("resumed", (flags & kSpanResumed) != 0);
  json.Field("thrown", (flags & kSpanThrown) != 0);
  json.Field("abandoned", (flags & kSpanAbandoned) != 0);
  json.Field("clipped", (flags & (kSpanStartClipped | kSpanEndClipped)) != 0);
}

std::string SpanFlagsText(uint8_t flags) {
  constexpr std::pair<int, const char*> kWords[] = {
      {kSpanResumed, "began earlier"},
      {kSpanUnclosed, "never ended"},
      {kSpanWallAtLeast | kSpanCpuAtLeast, "lower bound"},
      {kSpanThrown, "thrown"},
      {kSpanAbandoned, "abandoned"},
      {kSpanStartClipped | kSpanEndClipped, "cut to the range"}};
  std::vector<std::string> words;
  for (const auto& [bits, word] : kWords) {
    if ((flags & bits) != 0) words.emplace_back(word);
  }
  return words.empty() ? "" : " [" + absl::StrJoin(words, ", ") + "]";
}

std::string CallHeading(const Profile& profile, const Call& call, const TextStyle& style) {
  std::string text =
      absl::StrCat(style.Bold(Printable(CallName(profile, call))), ": call ", call.id.ToString(),
                   ", thread ", call.tid, ", ", FormatDuration(call.start_ns), " from the start\n",
                   FormatDuration(call.wall_ns), " wall");
  if (profile.has.cpu) {
    absl::StrAppend(&text, ", ", FormatDuration(call.cpu_ns()), " cpu, ",
                    FormatDuration(call.blocked_ns()), " blocked, ",
                    FormatDuration(call.preempted_ns), " preempted");
  }
  if (call.queued_ns != 0) absl::StrAppend(&text, ", ", FormatDuration(call.queued_ns), " queued");
  return text + ", " + FormatCount(call.calls_under, "call") + " under it\n";
}

}  // namespace callspan
