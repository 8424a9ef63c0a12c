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

// A fast path writes an event in pieces of this many units, each with one instruction.
constexpr uint32_t kPieceUnits = sizeof(uint64_t) / sizeof(Unit);
constexpr uint32_t kHeadUnits = 3;

constexpr uint64_t FirstPiece(EventKind kind, uint32_t pieces, Unit operand) {
  return format::kEscape | static_cast<uint64_t>(kind) << 16 |
         uint64_t{format::kLastBit | (pieces * kPieceUnits - kHeadUnits)} << 32 |
         uint64_t{operand} << 48;
}

constexpr uint64_t UnfinishedEvent(EventKind kind, uint32_t pieces) {
  return FirstPiece(kind, pieces, static_cast<Unit>(ValueTag::kUnfinished));
}

// A signal handler may come between any two pieces, add events, seal the buffer or never return.
// So the room is first claimed by events that mean nothing, and each later store replaces only
// what it expects. The timeline is well-formed throughout.
bool TryAppendPieces(EventKind kind, const Unit* operands, uint32_t pieces) {
  const uint64_t head = FirstPiece(kind, pieces, operands[0]);
  if (pieces == 1) return TryAppend(head);
  uint32_t offset = __atomic_load_n(&local.events_size, __ATOMIC_RELAXED);
  if (kClaimsNeedAlignment) offset = RoundUp(offset, sizeof(uint64_t));
  const uint64_t end = offset + uint64_t{pieces} * sizeof(uint64_t);
  if (end > live.timeline_limit) return false;
  auto* place = reinterpret_cast<uint64_t*>(local.events + offset);
  constexpr uint64_t kFirstClaim = UnfinishedEvent(EventKind::kResult, 1);
  constexpr uint64_t kLaterClaim = UnfinishedEvent(EventKind::kArguments, 1);
  for (uint32_t i = 0; i < pieces; ++i) {
    if (!ClaimInOneStep(place + i, i == 0 ? kFirstClaim : kLaterClaim)) return false;
  }
  const uint64_t unfinished = UnfinishedEvent(kind, pieces);
  if (!ReplaceInOneStep(place[0], kFirstClaim, unfinished)) return false;
  local.events_size = static_cast<uint32_t>(end);
  for (uint32_t i = 1; i < pieces; ++i) {
    const Unit* units = operands + size_t{i} * kPieceUnits - kHeadUnits;
    const uint64_t piece =
        units[0] | uint64_t{units[1]} << 16 | uint64_t{units[2]} << 32 | uint64_t{units[3]} << 48;
    if (!ReplaceInOneStep(place[i], kLaterClaim, piece)) return false;
  }
  return ReplaceInOneStep(place[0], unfinished, head);
}

uint64_t TakeFirstWord(ValueShape shape, ValueWords& words) {
  return shape.words() == 0 ? abi::kUnknownWord : words.Take();
}

bool TryRecordNumbers(const ValueList& list, ValueWords words) {
  Unit operands[format::kMaxArguments * format::kMaxNumberUnits + kPieceUnits];
  Unit* out = operands;
  for (uint32_t i = 0; i < list.count; ++i)
    out = PutWord(out, list.shapes[i], TakeFirstWord(list.shapes[i], words));
  out[0] = out[1] = out[2] = static_cast<Unit>(ValueTag::kPadding);
  const auto units = static_cast<uint32_t>(out - operands) + kHeadUnits;
  return TryAppendPieces(list.kind, operands, (units + kPieceUnits - 1) / kPieceUnits);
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
                                    const Node* call) {
  SlowPath slow(false);
  Thread* thread = slow.thread();
  if (thread == nullptr || local.cursor != call || !WriteSignature(plan, call->function)) {
    return;
  }
  for (uint32_t i = 0; i < list.count; ++i) AppendValue(*thread, list.kind, list.shapes[i], words);
  if (list.reads_memory) slow.Blame(call->gate);
}

}  // namespace

void RecordValues(ValuePlan& plan, const ValueList& list, ValueWords words, uint32_t id,
                  uintptr_t frame) {
  const Node* call = local.cursor;
  if (!IsUpToDate() || call->frame != frame || IdOf(call->gate) != id || list.count == 0 ||
      call->timeline_depth == ParentOf(call)->timeline_depth) {
    return;
  }
  if (list.reads_memory || LoadShared(plan.written_to) != live.recording ||
      !TryRecordNumbers(list, words)) {
    RecordSlowly(plan, list, words, call);
  }
}

}  // namespace callspan::runtime
