// SPDX-License-Identifier: Apache-2.0
#include "runtime/values/record_values.h"

#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/step.h"
#include "runtime/values/value_encoding.h"

namespace callspan::runtime {
namespace {

using format::EventKind;
using format::Unit;
using format::ValueShape;
using format::ValueTag;

uint64_t TakeFirstWord(ValueShape shape, ValueWords& words) {
  return shape.words() == 0 ? abi::kUnknownWord : words.Take();
}

constexpr uint64_t UnknownValueEvent(EventKind kind) {
  return PackedEvent(kind, format::kLastBit | 1, static_cast<uint64_t>(ValueTag::kUnknown));
}

bool TryAppendNumbers(const ValueList& list, ValueWords words) {
  for (uint32_t i = 0; i < list.count; ++i) {
    const uint64_t word = TakeFirstWord(list.shapes[i], words);
    if (word == abi::kUnknownWord) [[unlikely]] {
      if (!TryAppend(UnknownValueEvent(list.kind))) return false;
      continue;
    }
    uint64_t number = NumberInWord(list.shapes[i], word);
    do {
      if (!TryAppend(format::NumberPiece::Event(list.kind, number))) return false;
      number >>= format::NumberPiece::kBits;
    } while (number != 0);
  }
  return true;
}

bool WriteSignature(ValuePlan& plan, uint32_t function) {
  if (LoadShared(plan.written_to) == live.recording) return true;
  const MutexLock lock(live.mutex);
  const format::SignatureRecord record = {.header = {}, .function = function, .reserved = 0};
  if (recording().records.Append(record, {plan.signature}) == nullptr) return false;
  Publish(plan.written_to, live.recording);
  return true;
}

[[gnu::noinline]] void AppendValue(Thread& thread, EventKind kind, ValueShape shape,
                                   ValueWords& words) {
  Unit units[kMaxValueUnits];
  const uint64_t first = TakeFirstWord(shape, words);
  const Unit* end =
      PutValue(units, thread.tid, shape, first, shape.words() == 2 ? words.Take() : 0);
  thread.timeline.AppendUnits(kind, units, end - units);
}

[[gnu::noinline]] void RecordSlowly(ValuePlan& plan, const ValueList& list, ValueWords words,
                                    const Node* call, Progress progress) {
  SlowPath slow(false);
  Thread* thread = slow.thread();
  if (thread == nullptr || local.cursor != call || !WriteSignature(plan, call->function)) {
    return;
  }
  if (progress == Progress::kPartlyStored) thread->timeline.AppendUnits(list.kind, nullptr, 0);
  for (uint32_t i = 0; i < list.count; ++i) AppendValue(*thread, list.kind, list.shapes[i], words);
  if (list.reads_memory) slow.Blame(call->gate);
}

}  // namespace

void RecordValues(ValuePlan& plan, const ValueList& list, ValueWords words, uintptr_t frame,
                  Progress progress) {
  const Node* call = local.cursor;
  if (!IsUpToDate() || call->frame != frame || IdOf(call->gate) != plan.id || list.count == 0 ||
      !IsOnTimeline(call)) {
    return;
  }
  if (progress == Progress::kNone && !list.reads_memory &&
      LoadShared(plan.written_to) == live.recording &&
      local.events_size + list.count * kMostBytesOfNumber <= live.timeline_limit) {
    if (TryAppendNumbers(list, words)) return;
    progress = Progress::kPartlyStored;
  }
  RecordSlowly(plan, list, words, call, progress);
}

}  // namespace callspan::runtime
