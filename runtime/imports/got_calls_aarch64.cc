// SPDX-License-Identifier: Apache-2.0
// A call is `adrp`, `ldr` and `blr`, and the first two also serve to take the function's address.
// So the `blr` becomes a call of a veneer, which diverts it only if the register holds the
// function.
#include <errno.h>

#include "runtime/imports/got_calls.h"
#include "runtime/imports/machine_code.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kAdrp = 0x90000000;
constexpr uint32_t kAdrpMask = 0x9f000000;
constexpr uint32_t kLoad = 0xf9400000;  // ldr Xt, [Xn, OFFSET]
constexpr uint32_t kLoadMask = 0xffc00000;
constexpr uint32_t kJumpToRegister = 0xd61f0000;  // br Xn
constexpr uint32_t kWithLink = 1U << 21;          // Makes that blr.
constexpr uint32_t kRegisterBranchMask = 0xfffffc1f & ~kWithLink;
constexpr uint32_t kJump = 0x14000000;
constexpr uint32_t kCall = 0x94000000;
constexpr uint32_t kBranchMask = 0xfc000000;
constexpr uint32_t kReturn = 0xd65f03c0;
constexpr uint32_t kFirstKeptRegister = 19;

// `br` also ends a switch, whose cases may need x16 and x17. A tail call comes soon after its load.
constexpr ptrdiff_t kLongestEpilogue = 16;

struct Veneer {
  uint32_t code[6];
  uintptr_t function;
  uintptr_t route;
};

Veneer VeneerFor(uint32_t number, const Binding& binding) {
  const uint32_t spare = number == 16 ? 17 : 16;
  return {{0x580000c0 | spare,                              // ldr SPARE, function
           0xca000000 | number << 16 | spare << 5 | spare,  // eor SPARE, SPARE, Xn
           0xb5000060 | spare,                              // cbnz SPARE, the last
           0x580000a0 | spare,                              // ldr SPARE, route
           kJumpToRegister | spare << 5, kJumpToRegister | number << 5},
          *reinterpret_cast<const uintptr_t*>(binding.slot),
          binding.route};
}

uintptr_t PageOf(const uint32_t* adrp) {
  const uint32_t field = (*adrp >> 5 & 0x7ffff) << 2 | (*adrp >> 29 & 3);
  const intptr_t pages = static_cast<int32_t>(field << 11) >> 11;
  return ((reinterpret_cast<uintptr_t>(adrp) >> 12) + pages) << 12;
}

// Calls `visit` with each branch to a register that was last loaded from a slot, and its binding.
template <typename Visit>
void ForEachCall(const uint32_t* code, const uint32_t* end, const GotBindings& bindings,
                 Visit visit) {
  struct {
    uintptr_t page;
    const Binding* binding;
    const uint32_t* load;
  } registers[32] = {};
  for (; code != end; ++code) {
    const uint32_t instruction = *code;
    auto& written = registers[instruction & 31];
    const auto& base = registers[instruction >> 5 & 31];
    const bool is_register_branch = (instruction & kRegisterBranchMask) == kJumpToRegister;
    if ((instruction & kAdrpMask) == kAdrp) {
      written = {PageOf(code), nullptr, nullptr};
    } else if ((instruction & kLoadMask) == kLoad) {
      // The page stays, since the next load in the file may be on another branch.
      written = {written.page, bindings.Find(base.page + 8 * (instruction >> 10 & 0xfff)), code};
    } else if (is_register_branch && base.binding != nullptr &&
               ((instruction & kWithLink) != 0 || code - base.load <= kLongestEpilogue) &&
               !IsRuntimeCode(reinterpret_cast<uintptr_t>(code))) {
      visit(code, *base.binding);
    }
    if (is_register_branch || instruction == kReturn || (instruction & kBranchMask) == kCall) {
      for (uint32_t number = 0; number < kFirstKeptRegister; ++number)
        registers[number].binding = nullptr;
    }
  }
}

}  // namespace

long DivertGotCalls(const LinkedModule& module, const Elf64_Phdr& segment,
                    const GotBindings& bindings, ImageWriter& writer) {
  const auto* start = reinterpret_cast<const uint32_t*>(module.image.bias + segment.p_vaddr);
  const uint32_t* end = start + segment.p_filesz / sizeof(uint32_t);
  size_t count = 0;
  ForEachCall(start, end, bindings, [&](const uint32_t*, const Binding&) { ++count; });
  if (count == 0) return 0;
  BindingBlock* block = BindingBlock::Make(module, 0, count * sizeof(Veneer));
  if (block == nullptr) return -ENOMEM;

  auto* veneer = reinterpret_cast<Veneer*>(block->code());
  ForEachCall(start, end, bindings, [&](const uint32_t* branch, const Binding& binding) {
    *veneer++ = VeneerFor(*branch >> 5 & 31, binding);
  });
  long error = MakeExecutable(block->code(), count * sizeof(Veneer));
  veneer = reinterpret_cast<Veneer*>(block->code());
  ForEachCall(start, end, bindings, [&](const uint32_t* branch, const Binding&) {
    const ptrdiff_t distance = (veneer++)->code - branch;
    if (distance * sizeof(*branch) + kCodeReach >= 2 * kCodeReach) error = -ENOMEM;
    const uint32_t opcode = (*branch & kWithLink) != 0 ? kCall : kJump;
    if (error == 0 &&
        writer.Write(branch, opcode | (static_cast<uint32_t>(distance) & ~kBranchMask)))
      FlushCode(branch, sizeof(*branch));
  });
  return error;
}

}  // namespace callspan::runtime
