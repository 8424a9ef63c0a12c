// SPDX-License-Identifier: Apache-2.0
#include "tools/report/stacks_report.h"

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/report/cost_columns.h"

namespace callspan {
namespace {

const char* StateName(char state) {
  switch (state) {
    case 'R':
      return "running";
    case 'S':
    case 'I':
      return "sleeping";
    case 'D':
      return "uninterruptible";
    case 'T':
    case 't':
      return "stopped";
    default:
      return "unknown";
  }
}

std::span<const StackFrame> ShownFrames(const ThreadStack& thread, size_t limit) {
  return std::span(thread.frames).first(std::min(limit, thread.frames.size()));
}

std::string Heading(const ThreadStack& thread, const TextStyle& style) {
  std::string text =
      style.Bold(absl::StrCat("thread ", thread.tid, " (", Printable(thread.name), ")"));
  absl::StrAppend(&text, " of process ", thread.pid);
  if (thread.state != '\0')
    absl::StrAppend(&text, thread.live ? ": " : ": last seen ", StateName(thread.state));
  if (!thread.system_call.empty()) absl::StrAppend(&text, " in ", Printable(thread.system_call));
  return text + "\n";
}

std::string AwaitedText(const ThreadStack& thread) {
  if (!thread.awaits) return "";
  const OpenLockWait& wait = thread.awaits->wait;
  const bool is_condition = thread.awaits->kind == format::LockKind::kCondition;
  std::string text = absl::StrCat("has waited ", FormatDuration(wait.wait_ns),
                                  is_condition ? " on the condition variable " : " for the lock ",
                                  Printable(wait.lock_name));
  for (const LockHolder& holder : wait.holders) {
    absl::StrAppend(&text, &holder == wait.holders.data() ? ", held by thread " : ", ", holder.tid,
                    holder.ended ? " (which has ended)" : "");
  }
  return text + "\n";
}

uint32_t HolderIn(const LockCycle& cycle, size_t step) {
  return cycle[(step + 1) % cycle.size()].tid;
}

void WriteAwaited(const ThreadStack& thread, JsonWriter& json) {
  json.Key("waits_for");
  if (!thread.awaits) {
    json.Null();
    return;
  }
  const OpenLockWait& wait = thread.awaits->wait;
  json.BeginObject().Field("name", wait.lock_name).Field("kind", LockKindName(thread.awaits->kind));
  json.Field("wait_ns", wait.wait_ns).Key("holders").BeginArray();
  for (const LockHolder& holder : wait.holders)
    json.BeginObject().Field("thread", holder.tid).Field("ended", holder.ended).EndObject();
  json.EndArray().EndObject();
}

void WriteDeadlocks(const Stacks& stacks, JsonWriter& json) {
  json.Key("deadlocks");
  if (!stacks.deadlocks) {
    json.Null();
    return;
  }
  json.BeginArray();
  for (const auto& [pid, cycle] : *stacks.deadlocks) {
    json.BeginObject().Field("pid", pid).Key("cycle").BeginArray();
    for (size_t i = 0; i < cycle.size(); ++i) {
      json.BeginObject().Field("thread", cycle[i].tid).Field("lock", cycle[i].lock_name);
      json.Field("holder", HolderIn(cycle, i)).EndObject();
    }
    json.EndArray().EndObject();
  }
  json.EndArray();
}

// A recorded frame has no running line, but its function has a file.
std::string PlaceText(const ThreadStack& thread, const StackFrame& frame) {
  if (frame.place.line != 0) return absl::StrCat(BaseName(frame.place.file), ":", frame.place.line);
  const Function& function = frame.function;
  return BaseName(thread.live || function.file.empty() ? function.module : function.file);
}

std::string FramesText(const ThreadStack& thread, size_t limit, const TextStyle& style) {
  const bool has_times = std::ranges::any_of(
      thread.frames, [](const StackFrame& frame) { return frame.open_ns.has_value(); });
  std::vector<Column> columns = {{"function", Align::kLeft}, {"where", Align::kLeft}};
  if (has_times) columns.insert(columns.begin(), {"open for"});
  TextTable table(std::move(columns));
  for (const StackFrame& frame : ShownFrames(thread, limit)) {
    std::vector<std::string> cells = {frame.function.name + (frame.inlined ? " (inlined)" : ""),
                                      PlaceText(thread, frame)};
    const std::string time = frame.open_ns ? FormatDuration(*frame.open_ns) : "-";
    if (has_times) cells.insert(cells.begin(), (frame.lower_bound ? kAtLeastMark : "") + time);
    table.AddRow(std::move(cells));
  }
  return table.Render(style) + MoreRowsNote(thread.frames.size() - table.size(), "frame", style);
}

// Threads that would print the same, as the idle ones of a pool do, share one table.
std::vector<std::string> ThreadParagraphs(const std::vector<ThreadStack>& threads, size_t limit,
                                          const TextStyle& style) {
  std::vector<std::string> paragraphs;
  std::map<std::string, size_t> paragraph_of_body;
  for (const ThreadStack& thread : threads) {
    const auto [entry, is_new] = paragraph_of_body.try_emplace(
        AwaitedText(thread) + FramesText(thread, limit, style), paragraphs.size());
    if (is_new) paragraphs.emplace_back();
    paragraphs[entry->second] += Heading(thread, style);
  }
  for (const auto& [body, paragraph] : paragraph_of_body) paragraphs[paragraph] += body;
  return paragraphs;
}

void WriteFrame(const StackFrame& frame, JsonWriter& json) {
  json.BeginObject().Field("name", frame.function.name).Field("open_ns", frame.open_ns);
  json.Field("lower_bound", frame.lower_bound).Field("signature", frame.function.signature);
  json.FieldIf(!frame.function.module.empty(), "module", frame.function.module);
  json.FieldIf(frame.place.line != 0, "file", frame.place.file);
  json.FieldIf(frame.place.line != 0, "line", frame.place.line);
  json.Field("inlined", frame.inlined).EndObject();
}

}  // namespace

std::string DeadlockText(const Deadlock& deadlock, const TextStyle& style) {
  std::string text = style.Alert(absl::StrCat("Deadlock in process ", deadlock.pid, ":")) + "\n";
  for (size_t i = 0; i < deadlock.cycle.size(); ++i) {
    absl::StrAppend(&text, "  thread ", deadlock.cycle[i].tid, " waits for ",
                    Printable(deadlock.cycle[i].lock_name), ", held by ");
    absl::StrAppend(&text,
                    deadlock.cycle.size() == 1
                        ? "itself"
                        : absl::StrCat("thread ", HolderIn(deadlock.cycle, i)),
                    "\n");
  }
  return text;
}

std::string StacksText(const Stacks& stacks, size_t limit, const TextStyle& style) {
  if (stacks.threads.empty()) {
    return stacks.mode == format::Mode::kSample ? "A sampled recording has no open calls: give the "
                                                  "pid of the program while it runs.\n"
                                                : "No call was open at the end.\n";
  }
  std::string text = LowerBoundsNote(stacks.end_unknown ? kWallAtLeast : 0, style);
  for (const Deadlock& deadlock : stacks.deadlocks.value_or(std::vector<Deadlock>()))
    absl::StrAppend(&text, text.empty() ? "" : "\n", DeadlockText(deadlock, style));
  for (const std::string& paragraph : ThreadParagraphs(stacks.threads, limit, style))
    absl::StrAppend(&text, text.empty() ? "" : "\n", paragraph);
  if (!std::ranges::all_of(stacks.threads, &ThreadStack::live)) {
    text +=
        style.Dim("A file has only the recorded frames; a running process shows them all.") + "\n";
  }
  return text;
}

void WriteStacks(const Stacks& stacks, size_t limit, JsonWriter& json) {
  json.Field("lower_bound", stacks.end_unknown).Key("threads").BeginArray();
  for (const ThreadStack& thread : stacks.threads) {
    json.BeginObject()
        .Field("pid", thread.pid)
        .Field("thread", thread.tid)
        .Field("thread_name", thread.name);
    json.FieldIf(thread.state != '\0', "state", StateName(thread.state));
    json.FieldIf(!thread.system_call.empty(), "system_call", thread.system_call);
    json.Field("live", thread.live).Field("whole", thread.whole).Key("frames").BeginArray();
    for (const StackFrame& frame : ShownFrames(thread, limit)) WriteFrame(frame, json);
    WriteAwaited(thread, json.EndArray());
    json.EndObject();
  }
  WriteDeadlocks(stacks, json.EndArray());
}

}  // namespace callspan
