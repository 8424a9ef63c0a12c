// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/unwinder.h"

#include "runtime/unwind/dwarf_expression.h"
#include "runtime/unwind/return_thunks.h"
#include "runtime/unwind/rule_cache.h"

namespace callspan::runtime {
namespace {

// Where frame pointers are kept, they point at one of these.
struct FrameRecord {
  uintptr_t caller_frame;
  uintptr_t return_address;
};

// Bounds on guesses, in the absence of an unwind table or of the frame pointer.
constexpr uintptr_t kMaxGuessedFrameBytes = 1 << 20;
constexpr uintptr_t kMaxSearchedBytes = 16 << 10;

}  // namespace

void Unwinder::Start(bool is_return_address) {
  recent_mappings_[0] = recent_mappings_[1] = nullptr;
  interrupted_ = !is_return_address;
}

StackFrame Unwinder::Frame() {
  const uintptr_t address = registers_.pc() - (interrupted_ ? 0 : 1);
  return {MappingOf(address), address};
}

Unwinder::Step Unwinder::Leave(const StackFrame& frame) {
  const Step step = FindCaller(frame);
  interrupted_ = step == Step::kInterrupted;
  return step;
}

Mapping* Unwinder::MappingOf(uintptr_t address) {
  for (Mapping* mapping : recent_mappings_) {
    if (mapping != nullptr && address >= mapping->start && address < mapping->end) return mapping;
  }
  recent_mappings_[1] = recent_mappings_[0];
  return recent_mappings_[0] = FindMapping(memory_, address);
}

Unwinder::Step Unwinder::FindCaller(const StackFrame& frame) {
  if (const ReturnSite* site = ReturnSiteAt(registers_.pc())) {
    has_rules_ = false;
    registers_.set_pc(site->return_address);
    return Step::kCaller;
  }
  FrameRules& rules = rules_;
  has_rules_ = frame.mapping != nullptr &&
               FindCachedFrameRules(memory_, *frame.mapping, frame.address, &rules);
  if (has_rules_ && !rules.is_signal_frame) return FollowRules(frame, rules);
  if (const uintptr_t context = SignalContext(memory_, registers_); context != 0) {
    return LoadContext(memory_, context, &registers_) ? Step::kInterrupted : Step::kLost;
  }
  if (has_rules_) return FollowRules(frame, rules);
  // A fiber's first function "returns" to the start of the code that ends the fiber.
  if (!interrupted_ && frame.mapping != nullptr &&
      FindCachedFrameRules(memory_, *frame.mapping, registers_.pc(), &rules)) {
    return Step::kOutermost;
  }
  return GuessCaller(interrupted_);
}

bool Unwinder::Evaluate(const Rule& rule, uintptr_t table, uintptr_t cfa, uintptr_t* value) {
  switch (rule.kind) {
    case Rule::kSavedAtOffset:
      return memory_.Read(cfa + rule.offset, value);
    case Rule::kOffset:
      *value = cfa + rule.offset;
      return true;
    case Rule::kRegister:
      if (!registers_.Get(rule.number, value)) return false;
      *value += rule.offset;
      return true;
    case Rule::kSavedAtExpression:
    case Rule::kExpression:
      return EvaluateExpression(memory_, table + rule.offset, registers_, cfa, value) &&
             (rule.kind == Rule::kExpression || memory_.Read(*value, value));
    default:
      return false;
  }
}

Unwinder::Step Unwinder::FollowRules(const StackFrame& frame, const FrameRules& rules) {
  if (rules.registers[0].kind == Rule::kUndefined) return Step::kOutermost;
  const uintptr_t table = frame.mapping->unwind_table;
  uintptr_t cfa = 0;
  if (!Evaluate(rules.cfa, table, 0, &cfa)) {
    RecoverFrameRegister(frame, rules);
    if (!Evaluate(rules.cfa, table, 0, &cfa)) return Step::kLost;
  }
  uintptr_t values[kTrackedCount];
  bool known[kTrackedCount];
  for (uint32_t i = 0; i < kTrackedCount; ++i) {
    const Rule& rule = rules.registers[i];
    const uint32_t number = kTrackedRegisters[i];
    values[i] = cfa;
    known[i] = rule.kind != Rule::kSame
                   ? Evaluate(rule, table, cfa, &values[i])
                   : number == kStackRegister || registers_.Get(number, &values[i]);
  }
  if (!known[0]) return Step::kLost;
  if (values[0] == registers_.pc() && cfa == registers_.sp()) return Step::kLost;
  const Step step = Return(values[0], cfa);
  for (uint32_t i = 1; i < kTrackedCount; ++i) {
    if (known[i]) registers_.Set(kTrackedRegisters[i], values[i]);
  }
  return step;
}

Unwinder::Step Unwinder::Return(uintptr_t pc, uintptr_t sp) {
  registers_.Reset(PlainAddress(pc));
  registers_.Set(kStackRegister, sp);
  return pc == 0 ? Step::kOutermost : Step::kCaller;
}

bool Unwinder::IsReturnAddress(uintptr_t address) {
  address = PlainAddress(address);
  const Mapping* mapping = MappingOf(address - 1);
  FrameRules rules;
  return mapping != nullptr && FollowsCall(memory_, address) &&
         FindCachedFrameRules(memory_, *mapping, address - 1, &rules);
}

// For code with no unwind table: a stub that has no frame, as in some linkers' PLT, or generated
// code that keeps frame pointers.
Unwinder::Step Unwinder::GuessCaller(bool interrupted) {
  const uintptr_t sp = registers_.sp();
  uintptr_t frame = 0;
  const bool has_frame = registers_.Get(kFrameRegister, &frame);
  uintptr_t pc = 0;
  if (interrupted &&
      (kCallsPushReturnAddress ? memory_.Read(sp, &pc) : registers_.Get(kReturnRegister, &pc)) &&
      IsReturnAddress(pc)) {
    const Step step = Return(pc, sp + (kCallsPushReturnAddress ? sizeof(pc) : 0));
    if (has_frame) registers_.Set(kFrameRegister, frame);
    return step;
  }
  FrameRecord record;
  if (!has_frame || frame - sp > kMaxGuessedFrameBytes || !memory_.Read(frame, &record) ||
      !FollowsCall(memory_, PlainAddress(record.return_address))) {
    return Step::kLost;
  }
  const Step step = Return(record.return_address, frame + sizeof(record));
  registers_.Set(kFrameRegister, record.caller_frame);
  return step;
}

// A blocked thread's frame pointer is unknown unless a callee has saved it. The frame record is
// then the first one above the function's own variables, which may hold stale return addresses.
void Unwinder::RecoverFrameRegister(const StackFrame& frame, const FrameRules& rules) {
  const uintptr_t start =
      registers_.sp() +
      ReservedStackBytes(memory_, frame.address - rules.offset_in_function, frame.address);
  FrameRecord record;
  for (uintptr_t at = start; at < start + kMaxSearchedBytes && memory_.Read(at, &record);
       at += sizeof(uintptr_t)) {
    if (IsReturnAddress(record.return_address)) {
      registers_.Set(kFrameRegister, at);
      return;
    }
  }
}

}  // namespace callspan::runtime
