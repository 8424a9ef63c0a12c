// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/dwarf_expression.h"

namespace callspan::runtime {
namespace {

// DW_OP_*.
enum Operation : uint8_t {
  kAddress = 0x03,
  kDereference = 0x06,
  kConstant1 = 0x08,  // Then signed, and likewise for two, four and eight bytes.
  kConstant8Signed = 0x0f,
  kConstantUnsigned = 0x10,
  kConstantSigned = 0x11,
  kDuplicate = 0x12,
  kDrop = 0x13,
  kOver = 0x14,
  kPick = 0x15,
  kSwap = 0x16,
  kAnd = 0x1a,
  kMinus = 0x1c,
  kMultiply = 0x1e,
  kNegate = 0x1f,
  kNot = 0x20,
  kOr = 0x21,
  kPlus = 0x22,
  kPlusConstant = 0x23,
  kShiftLeft = 0x24,
  kShiftRight = 0x25,
  kShiftRightSigned = 0x26,
  kXor = 0x27,
  kBranch = 0x28,
  kEqual = 0x29,
  kGreaterOrEqual = 0x2a,
  kGreater = 0x2b,
  kLessOrEqual = 0x2c,
  kLess = 0x2d,
  kNotEqual = 0x2e,
  kSkip = 0x2f,
  kLiteral0 = 0x30,
  kRegisterPlus0 = 0x70,
  kRegisterPlus = 0x92,
  kDereferenceSize = 0x94,
  kNop = 0x96,
};

constexpr int kMaxSteps = 256;

bool Combine(uint8_t operation, uint64_t a, uint64_t b, uint64_t* result) {
  const auto signed_a = static_cast<int64_t>(a);
  const auto signed_b = static_cast<int64_t>(b);
  // clang-format off
  switch (operation) {
    case kAnd: *result = a & b; break;
    case kMinus: *result = a - b; break;
    case kMultiply: *result = a * b; break;
    case kOr: *result = a | b; break;
    case kPlus: *result = a + b; break;
    case kShiftLeft: *result = a << (b & 63); break;
    case kShiftRight: *result = a >> (b & 63); break;
    case kShiftRightSigned: *result = signed_a >> (b & 63); break;
    case kXor: *result = a ^ b; break;
    case kEqual: *result = a == b; break;
    case kGreaterOrEqual: *result = signed_a >= signed_b; break;
    case kGreater: *result = signed_a > signed_b; break;
    case kLessOrEqual: *result = signed_a <= signed_b; break;
    case kLess: *result = signed_a < signed_b; break;
    case kNotEqual: *result = a != b; break;
    default: return false;
  }
  // clang-format on
  return true;
}

class Evaluator {
 public:
  Evaluator(MemoryReader& memory, uintptr_t expression, const Registers& registers)
      : memory_(memory), in_(memory, expression), registers_(registers) {}

  bool Run(uintptr_t first, uintptr_t* result) {
    in_.Limit(in_.TakeUnsigned());
    Push(first);
    for (int steps = 0; ok_ && !in_.done(); ++steps) {
      const uint8_t operation = in_.Take<uint8_t>();
      if (!PushOperand(operation) && !Rearrange(operation)) Compute(operation);
      ok_ = ok_ && steps < kMaxSteps;
    }
    *result = Pop();
    return ok_ && !in_.failed();
  }

 private:
  static constexpr uint32_t kCapacity = 12;

  void Push(uint64_t value) {
    ok_ = ok_ && size_ < kCapacity;
    if (ok_) stack_[size_++] = value;
  }

  uint64_t Peek(uint32_t depth) {
    ok_ = ok_ && depth < size_;
    return ok_ ? stack_[size_ - 1 - depth] : 0;
  }

  uint64_t Pop() {
    const uint64_t value = Peek(0);
    if (ok_) --size_;
    return value;
  }

  uint64_t Load(uintptr_t address, size_t size) {
    uint64_t value = 0;
    ok_ = ok_ && size <= sizeof(value) && memory_.Read(address, &value, size);
    return value;
  }

  uint64_t TakeConstant(uint32_t size, bool is_signed) {
    const uint32_t unused_bits = 64 - 8 * size;
    const uint64_t value = Load(in_.position(), size);
    in_.Skip(size);
    return is_signed ? static_cast<int64_t>(value << unused_bits) >> unused_bits : value;
  }

  bool PushOperand(uint8_t operation) {
    if (operation >= kLiteral0 && operation < kLiteral0 + 32) {
      Push(operation - kLiteral0);
    } else if (operation == kRegisterPlus ||
               (operation >= kRegisterPlus0 && operation < kRegisterPlus0 + 32)) {
      uintptr_t value = 0;
      ok_ = registers_.Get(
          operation == kRegisterPlus ? in_.TakeUnsigned() : operation - kRegisterPlus0, &value);
      Push(value + in_.TakeSigned());
    } else if (operation >= kConstant1 && operation <= kConstant8Signed) {
      Push(TakeConstant(1U << (operation - kConstant1) / 2, operation % 2 != 0));
    } else if (operation == kAddress) {
      Push(in_.Take<uint64_t>());
    } else if (operation == kConstantUnsigned || operation == kConstantSigned) {
      Push(operation == kConstantSigned ? in_.TakeSigned() : in_.TakeUnsigned());
    } else {
      return false;
    }
    return true;
  }

  bool Rearrange(uint8_t operation) {
    if (operation == kDuplicate || operation == kOver || operation == kPick) {
      Push(Peek(operation == kPick ? in_.Take<uint8_t>() : operation == kOver ? 1 : 0));
    } else if (operation == kDrop) {
      Pop();
    } else if (operation == kSwap) {
      const uint64_t top = Pop();
      const uint64_t second = Pop();
      Push(top);
      Push(second);
    } else if (operation == kSkip || operation == kBranch) {
      const auto distance = in_.Take<int16_t>();
      if (operation == kSkip || Pop() != 0) in_.Skip(distance);
    } else {
      return operation == kNop;
    }
    return true;
  }

  void Compute(uint8_t operation) {
    uint64_t value = Pop();
    if (operation == kDereference || operation == kDereferenceSize) {
      value = Load(value, operation == kDereference ? sizeof(value) : in_.Take<uint8_t>());
    } else if (operation == kNegate || operation == kNot) {
      value = operation == kNot ? ~value : -value;
    } else if (operation == kPlusConstant) {
      value += in_.TakeUnsigned();
    } else if (!Combine(operation, Pop(), value, &value)) {
      ok_ = false;
    }
    Push(value);
  }

  MemoryReader& memory_;
  ByteStream in_;
  const Registers& registers_;
  uint64_t stack_[kCapacity] = {};
  uint32_t size_ = 0;
  bool ok_ = true;
};

}  // namespace

bool EvaluateExpression(MemoryReader& memory, uintptr_t expression, const Registers& registers,
                        uintptr_t cfa, uintptr_t* result) {
  return Evaluator(memory, expression, registers).Run(cfa, result);
}

}  // namespace callspan::runtime
