// SPDX-License-Identifier: Apache-2.0
// Spans, markers and labels.
#include <string.h>

#include "runtime/api/api.h"
#include "runtime/core/position.h"
#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/step.h"
#include "runtime/core/task_stays.h"
#include "runtime/functions/function_table.h"
#include "runtime/functions/selection.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/os/hash.h"

namespace callspan::runtime::api {
namespace {

// Names are meant to be few: what varies from call to call belongs in a label or a marker.
constexpr size_t kMaxSpanNames = 10'000;
constexpr size_t kSpanBuckets = 4096;
constexpr char kOtherSpans[] = "(other spans)";

struct SpanName {
  const char* text;
  const FunctionGroup* group;
  const SpanName* next;
};

// Read without the lock.
const SpanName* buckets[kSpanBuckets];
size_t span_name_count = 0;

size_t HashOf(const char* text) { return MixText(0, text) % kSpanBuckets; }

const SpanName* FindName(const char* text) {
  const SpanName* name = LoadShared(buckets[HashOf(text)]);
  while (name != nullptr && strcmp(name->text, text) != 0) name = name->next;
  return name;
}

FunctionDescription DescribeSpan(const FunctionGroup& group, uint32_t /*index*/) {
  const auto* text = static_cast<const char*>(group.context);
  return {.symbol = text, .kind = format::FunctionKind::kSpan};
}

const SpanName* AddName(const char* text) {
  static constexpr FunctionSource kSource = {format::FrontEnd::kOther, DescribeSpan, nullptr};
  const Exclusive exclusive;
  if (!HasRecording()) return nullptr;
  if (span_name_count >= kMaxSpanNames) text = kOtherSpans;
  if (const SpanName* known = FindName(text)) return known;
  if (span_name_count++ == kMaxSpanNames) {
    recording().records.Warn(
        "too_many_spans", "spans have over 10000 names: later ones are recorded as (other spans)");
  }
  auto* name = state.arena.New<SpanName>();
  if (name == nullptr) return nullptr;
  name->text = state.arena.Copy(text);
  name->group = AddFunctionGroup(recording().records, nullptr, 1, &kSource, name->text);
  name->next = buckets[HashOf(text)];
  Publish(buckets[HashOf(text)], name);
  recording().selector_warnings.Update();
  return name;
}

bool IsOpen(const Node* span) {
  const Node* node = local.cursor;
  while (node->depth > span->depth) node = ParentOf(node);
  return node->depth == span->depth && node->gate == span->gate;
}

// Otherwise a request's span that was cut short at its first suspension would pass for a quick one.
void WarnOfLateEnd() {
  static bool warned = false;
  if (LoadShared(warned) || !runtime::IsRecording() || LoadShared(state.was_visited)) return;
  const Exclusive exclusive;
  if (warned || !HasRecording()) return;
  Publish(warned, true);
  recording().records.Warn(
      "span_cut_short",
      "a span ended with the function that began it, at a return or a suspension, before the "
      "program ended it. To follow it across suspensions and threads, record it as a root: "
      "CALLSPAN_ROOTS=NAME");
}

// A forked child looks idle until it has taken over.
bool MayBeRecording() { return runtime::IsRecording() || !LoadShared(live.owns_state); }

void AddText(format::EventKind kind, const char* text) {
  if (text == nullptr || !state.has_timeline || !MayBeRecording()) return;
  const SlowPath slow(true);
  Thread* thread = slow.thread();
  // Outside a session nothing is recorded, and a label would go to the next one.
  if (thread != nullptr && (thread->in_session || !state.options.roots.is_set())) {
    thread->timeline.AppendText(kind, text);
  }
}

}  // namespace

uint32_t GateOfName(const char* text) {
  if (text == nullptr || !IsBegun() || state.options.mode == format::Mode::kSample) {
    return 0;
  }
  const SpanName* name = FindName(text);
  if (name == nullptr) name = AddName(text);
  return name != nullptr && name->group != nullptr ? name->group->entries->gate : 0;
}

uintptr_t BeginSpan(const char* text, uintptr_t scope) {
  const uint32_t gate = GateOfName(text);
  if (gate == 0) return 0;
  const uint64_t frame = LooseFrame();
  if ((gate & kGateRoot) != 0) {
    // The stub jumps here, so this is the stack pointer of the program's own function.
    const auto caller = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
    const TaskId task = BeginRootSpan(gate, frame, caller, scope);
    if (task != 0) return task * (kTagMask + 1) | kTagTask;
  }
  return Enter(gate, frame);
}

void EndSpan(uintptr_t span) {
  if ((span & kTagMask) == kTagTask) {
    runtime::EndTask(span / (kTagMask + 1), LooseFrame());
  } else if (span != 0 && IsOpen(NodeOf(span))) {
    if (local.thread != nullptr) MarkCut(*local.thread, NodeOf(span));
    Exit(span);
  } else if (span != 0 && !HasSessions()) {
    WarnOfLateEnd();
  }
}

void AddMarker(const char* text) { AddText(format::EventKind::kMarker, text); }
void LabelSession(const char* text) { AddText(format::EventKind::kLabel, text); }

}  // namespace callspan::runtime::api
