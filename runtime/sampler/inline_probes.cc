// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/inline_probes.h"

namespace callspan::runtime {
namespace {

// A probe reads the thread's cursor, tests something, and stores the cursor. The compiler chooses
// the registers and may add a move, so the rest is known only by its length in bytes.
struct Shape {
  int before_read;
  int most_to_store;
  int after_store;
};

#if defined(__x86_64__)

constexpr int kAlignment = 1;
constexpr Shape kExit = {13, 16, 4};
constexpr Shape kEntry = {22, 44, 8};

// A move of 64 bits to or from %fs:(register). A variable of the program has an offset instead.
bool MovesCursor(const uint8_t* code, uint8_t opcode) {
  const bool is_absolute = (code[3] & 0xc7) == 4 && code[4] == 0x25;
  return code[0] == 0x64 && (code[1] & 0xfa) == 0x48 && code[2] == opcode && code[3] < 0x80 &&
         !is_absolute;
}

bool ReadsCursor(const uint8_t* code) { return MovesCursor(code, 0x8b); }
bool StoresCursor(const uint8_t* code) { return MovesCursor(code, 0x89); }

bool JumpsIfUnequal(const uint8_t* code) {
  return code[0] == 0x75 || (code[0] == 0x0f && code[1] == 0x85);
}

#else

constexpr int kAlignment = 4;
constexpr Shape kExit = {12, 24, 4};
constexpr Shape kEntry = {20, 44, 16};

bool Matches(const uint8_t* code, uint32_t mask, uint32_t bits) {
  uint32_t instruction = 0;
  __builtin_memcpy(&instruction, code, sizeof(instruction));
  return (instruction & mask) == bits;
}

// mrs from tpidr_el0; str with no offset; b.ne.
bool ReadsCursor(const uint8_t* code) { return Matches(code, 0xffffffe0, 0xd53bd040); }
bool StoresCursor(const uint8_t* code) { return Matches(code, 0xfffffc00, 0xf9000000); }
bool JumpsIfUnequal(const uint8_t* code) { return Matches(code, 0xff00001f, 0x54000001); }

#endif

// Zero if no probe reads the cursor there.
int DistanceToStore(const uint8_t* read) {
  if (!ReadsCursor(read)) return 0;
  bool has_test = false;
  for (int distance = kAlignment; distance <= kEntry.most_to_store; distance += kAlignment) {
    if (StoresCursor(read + distance)) return has_test ? distance : 0;
    has_test = has_test || JumpsIfUnequal(read + distance);
  }
  return 0;
}

}  // namespace

bool IsInInlineProbe(MemoryReader& memory, uintptr_t address) {
  constexpr int kBehind = kEntry.most_to_store + kEntry.after_store;
  uint8_t window[kBehind + kEntry.before_read + kBehind];
  if (!memory.Read(address - kBehind, &window)) return false;
  for (int read = -kBehind; read <= kEntry.before_read; read += kAlignment) {
    const int distance = DistanceToStore(window + kBehind + read);
    const Shape& shape = distance <= kExit.most_to_store ? kExit : kEntry;
    // An interrupt comes after the instruction that took the time, so the end counts too.
    if (distance != 0 && read <= shape.before_read && read + distance + shape.after_store >= 0) {
      return true;
    }
  }
  return false;
}

}  // namespace callspan::runtime
