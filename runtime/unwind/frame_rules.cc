// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/frame_rules.h"

namespace callspan::runtime {
namespace {

// DW_CFA_*. The first three hold an operand in their low six bits.
enum Instruction : uint8_t {
  kAdvance = 0x40,
  kOffset = 0x80,
  kRestore = 0xc0,
  kNop = 0x00,
  kSetLocation = 0x01,
  kAdvance1 = 0x02,
  kAdvance2 = 0x03,
  kAdvance4 = 0x04,
  kOffsetExtended = 0x05,
  kRestoreExtended = 0x06,
  kUndefined = 0x07,
  kSameValue = 0x08,
  kRegister = 0x09,
  kRememberState = 0x0a,
  kRestoreState = 0x0b,
  kDefineCfa = 0x0c,
  kDefineCfaRegister = 0x0d,
  kDefineCfaOffset = 0x0e,
  kDefineCfaExpression = 0x0f,
  kExpression = 0x10,
  kOffsetExtendedSigned = 0x11,
  kDefineCfaSigned = 0x12,
  kDefineCfaOffsetSigned = 0x13,
  kValueOffset = 0x14,
  kValueOffsetSigned = 0x15,
  kValueExpression = 0x16,
  kNegateSignedStateWithPc = 0x2c,
  kNegateSignedState = 0x2d,
  kArgumentsSize = 0x2e,
  kNegativeOffsetExtended = 0x2f,
};

// What the entries of one compilation share (a CIE).
struct CommonEntry {
  uint64_t code_step;
  int64_t data_step;
  uint64_t return_column;
  uint8_t pointer_encoding;
  bool has_augmentation;
  bool is_signal_frame;
};

// The entry of the last function that starts at or before the address; zero if there is none.
uintptr_t SearchTable(MemoryReader& memory, uintptr_t table, uintptr_t address) {
  constexpr uint8_t kWordsRelativeToTable = 0x3b;
  ByteStream header(memory, table);
  const uint8_t version = header.Take<uint8_t>();
  const uint8_t section_encoding = header.Take<uint8_t>();
  const uint8_t count_encoding = header.Take<uint8_t>();
  if (version != 1 || header.Take<uint8_t>() != kWordsRelativeToTable) return 0;
  header.TakePointer(section_encoding);
  uintptr_t found = 0;
  for (uint64_t low = 0, high = header.TakePointer(count_encoding); low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    int32_t row[2];
    if (!memory.Read(header.position() + middle * sizeof(row), &row)) return 0;
    if (table + row[0] <= address) {
      found = table + row[1];
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return found;
}

// Leaves the stream at the initial instructions.
bool ReadCommonEntry(ByteStream& in, CommonEntry* entry) {
  in.Limit(in.Take<uint32_t>());
  if (in.Take<uint32_t>() != 0) return false;
  const uint8_t version = in.Take<uint8_t>();
  ByteStream letters = in;
  while (in.Take<char>() != '\0') {
  }
  entry->code_step = in.TakeUnsigned();
  entry->data_step = in.TakeSigned();
  entry->return_column = version == 1 ? in.Take<uint8_t>() : in.TakeUnsigned();
  char letter = letters.Take<char>();
  entry->has_augmentation = letter == 'z';
  if (!entry->has_augmentation) return letter == '\0' && !in.failed();
  const int64_t size = static_cast<int64_t>(in.TakeUnsigned());
  ByteStream data = in;
  in.Skip(size);
  while ((letter = letters.Take<char>()) != '\0') {
    if (letter == 'R') entry->pointer_encoding = data.Take<uint8_t>();
    if (letter == 'P') data.TakePointer(data.Take<uint8_t>());
    if (letter == 'L') data.Skip(1);
    if (letter == 'S') entry->is_signal_frame = true;
  }
  return !in.failed() && !data.failed();
}

class Interpreter {
 public:
  Interpreter(const CommonEntry& common, uintptr_t table, uintptr_t location, FrameRules& rules)
      : common_(common), table_(table), location_(location), rules_(rules) {}

  // Follows the instructions that apply up to the address.
  bool Run(ByteStream& in, uintptr_t address) {
    while (!in.done() && location_ <= address) {
      const uint8_t byte = in.Take<uint8_t>();
      if (!Move(in, byte) && !DefineCfa(in, byte) && !DefineRegister(in, byte) &&
          !ChangeState(in, byte)) {
        return false;
      }
    }
    return !in.failed();
  }

  void KeepAsInitial() { initial_ = rules_; }

 private:
  // Compilers nest remembered states one deep.
  static constexpr uint32_t kMaxRemembered = 2;

  static uint8_t Opcode(uint8_t byte) { return byte >= kAdvance ? byte & kRestore : byte; }
  static uint8_t Operand(uint8_t byte) { return byte & ~kRestore; }

  static Rule MakeRule(Rule::Kind kind, uint64_t offset = 0, uint64_t number = 0) {
    return {static_cast<int32_t>(offset), kind,
            static_cast<uint8_t>(number < kRegisterCount ? number : kRegisterCount)};
  }

  Rule TakeExpression(ByteStream& in, Rule::Kind kind) const {
    const Rule rule = MakeRule(kind, in.position() - table_);
    in.Skip(static_cast<uint32_t>(in.TakeUnsigned()));
    return rule;
  }

  uint64_t Scaled(uint64_t steps) const { return steps * common_.data_step; }

  bool Move(ByteStream& in, uint8_t byte) {
    switch (Opcode(byte)) {
      case kAdvance:
        location_ += Operand(byte) * common_.code_step;
        return true;
      case kAdvance1:
        location_ += in.Take<uint8_t>() * common_.code_step;
        return true;
      case kAdvance2:
        location_ += in.Take<uint16_t>() * common_.code_step;
        return true;
      case kAdvance4:
        location_ += in.Take<uint32_t>() * common_.code_step;
        return true;
      case kSetLocation:
        location_ = in.TakePointer(common_.pointer_encoding);
        return true;
      default:
        return false;
    }
  }

  bool DefineCfa(ByteStream& in, uint8_t byte) {
    uint64_t number = rules_.cfa.number;
    uint64_t offset = rules_.cfa.offset;
    if (byte == kDefineCfa || byte == kDefineCfaSigned || byte == kDefineCfaRegister) {
      number = in.TakeUnsigned();
    }
    if (byte == kDefineCfa || byte == kDefineCfaOffset) {
      offset = in.TakeUnsigned();
    } else if (byte == kDefineCfaSigned || byte == kDefineCfaOffsetSigned) {
      offset = Scaled(in.TakeSigned());
    } else if (byte != kDefineCfaRegister && byte != kDefineCfaExpression) {
      return false;
    }
    rules_.cfa = byte == kDefineCfaExpression ? TakeExpression(in, Rule::kExpression)
                                              : MakeRule(Rule::kRegister, offset, number);
    return true;
  }

  // The rule that an instruction gives its register, whose number has been read.
  Rule TakeRule(ByteStream& in, uint8_t opcode) const {
    switch (opcode) {
      case kOffset:
      case kOffsetExtended:
        return MakeRule(Rule::kSavedAtOffset, Scaled(in.TakeUnsigned()));
      case kOffsetExtendedSigned:
        return MakeRule(Rule::kSavedAtOffset, Scaled(in.TakeSigned()));
      case kNegativeOffsetExtended:
        return MakeRule(Rule::kSavedAtOffset, -Scaled(in.TakeUnsigned()));
      case kValueOffset:
        return MakeRule(Rule::kOffset, Scaled(in.TakeUnsigned()));
      case kValueOffsetSigned:
        return MakeRule(Rule::kOffset, Scaled(in.TakeSigned()));
      case kRegister:
        return MakeRule(Rule::kRegister, 0, in.TakeUnsigned());
      case kExpression:
        return TakeExpression(in, Rule::kSavedAtExpression);
      case kValueExpression:
        return TakeExpression(in, Rule::kExpression);
      case kUndefined:
        return MakeRule(Rule::kUndefined);
      default:
        return MakeRule(Rule::kSame);
    }
  }

  bool DefineRegister(ByteStream& in, uint8_t byte) {
    const uint8_t opcode = Opcode(byte);
    const bool is_short = opcode == kOffset || opcode == kRestore;
    const bool is_long = (opcode >= kOffsetExtended && opcode <= kRegister) ||
                         (opcode >= kValueOffset && opcode <= kValueExpression) ||
                         opcode == kExpression || opcode == kOffsetExtendedSigned ||
                         opcode == kNegativeOffsetExtended;
    if (!is_short && !is_long) return false;
    const uint64_t number = is_short ? Operand(byte) : in.TakeUnsigned();
    const Rule rule = TakeRule(in, opcode);
    const bool restores = opcode == kRestore || opcode == kRestoreExtended;
    for (uint32_t i = 0; i < kTrackedCount; ++i) {
      if (number != (i == 0 ? common_.return_column : kTrackedRegisters[i])) continue;
      rules_.registers[i] = restores ? initial_.registers[i] : rule;
    }
    return true;
  }

  bool ChangeState(ByteStream& in, uint8_t byte) {
    if (byte == kRememberState && remembered_count_ < kMaxRemembered) {
      remembered_[remembered_count_++] = rules_;
    } else if (byte == kRestoreState && remembered_count_ > 0) {
      rules_ = remembered_[--remembered_count_];
    } else if (byte == kArgumentsSize) {
      in.TakeUnsigned();
    } else {
      // Every return address loses its signature, whether or not it has one.
      return byte == kNop || byte == kNegateSignedState || byte == kNegateSignedStateWithPc;
    }
    return true;
  }

  const CommonEntry& common_;
  uintptr_t table_;
  uintptr_t location_;
  FrameRules& rules_;
  FrameRules initial_ = {};
  FrameRules remembered_[kMaxRemembered] = {};
  uint32_t remembered_count_ = 0;
};

}  // namespace

bool FindFrameRules(MemoryReader& memory, uintptr_t table, uintptr_t address, FrameRules* rules) {
  ByteStream own(memory, SearchTable(memory, table, address));
  own.Limit(own.Take<uint32_t>());
  const uintptr_t link = own.position();
  ByteStream shared(memory, link - own.Take<uint32_t>());
  CommonEntry common = {};
  if (own.failed() || !ReadCommonEntry(shared, &common)) return false;

  const uintptr_t start = own.TakePointer(common.pointer_encoding);
  if (address - start >= own.TakePointer(common.pointer_encoding & 0xf)) return false;
  if (common.has_augmentation) own.Skip(static_cast<uint32_t>(own.TakeUnsigned()));

  *rules = {};
  rules->offset_in_function = static_cast<uint32_t>(address - start);
  rules->is_signal_frame = common.is_signal_frame;
  if (common.return_column < kRegisterCount && common.return_column != kReturnRegister) {
    rules->registers[0] = {0, Rule::kRegister, static_cast<uint8_t>(common.return_column)};
  }
  Interpreter interpreter(common, table, start, *rules);
  if (!interpreter.Run(shared, address)) return false;
  interpreter.KeepAsInitial();
  return interpreter.Run(own, address);
}

}  // namespace callspan::runtime
