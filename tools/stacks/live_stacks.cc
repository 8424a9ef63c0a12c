// SPDX-License-Identifier: Apache-2.0
#include "tools/stacks/live_stacks.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "tools/base/text.h"
#include "tools/live/live_process.h"
#include "tools/profile/function_table.h"
#include "tools/recording/looks.h"
#include "tools/recording/proc_files.h"

namespace callspan {
namespace {

// The stack pointer of a recorded call's caller, or zero if that is unknown.
uint64_t CallerStackPointer(const StackFrame& recorded) {
  constexpr uint64_t kFlagBits = 7;
  const bool known = recorded.address != 0 && (recorded.address | kFlagBits) != UINT64_MAX;
  return known ? (recorded.address & ~kFlagBits) + kReturnAddressBytes : 0;
}

// The frame's function and those inlined into it, innermost first.
std::vector<StackFrame> NameFrame(const MachineFrame& frame, Binaries& binaries,
                                  FunctionTable& functions) {
  const CodeLocation location =
      binaries.Lookup(frame.module, UINT64_MAX, frame.address)
          .value_or(CodeLocation{{NameByAddress(frame.module.path, frame.address), {}, {}}});
  std::vector<StackFrame> named;
  for (size_t i = location.size(); i-- > 0;) {
    const FunctionId id =
        functions.Intern({.symbol = location[i].symbol, .module = frame.module.path});
    named.push_back(
        {.function = functions.functions()[id], .place = location[i].place, .inlined = i != 0});
  }
  return named;
}

// A recorded call is an unwound frame if both its place on the stack and its name agree. The thread
// may have moved on since the recording was read, so one that fits no frame is dropped.
std::vector<StackFrame> Join(const MachineStack& stack, std::span<const StackFrame> recorded,
                             Binaries& binaries, FunctionTable& functions) {
  std::vector<StackFrame> joined;
  for (size_t i = 0; i < stack.frames.size(); ++i) {
    std::vector<StackFrame> named = NameFrame(stack.frames[i], binaries, functions);
    const bool is_last = i + 1 == stack.frames.size();
    const uint64_t caller = stack.frames[is_last ? i : i + 1].stack_pointer;
    size_t next = 0;
    for (; !recorded.empty(); recorded = recorded.subspan(1)) {
      const StackFrame& call = recorded.front();
      const auto same = std::find_if(
          named.begin() + static_cast<ptrdiff_t>(next), named.end(),
          [&](const StackFrame& frame) { return frame.function.name == call.function.name; });
      const uint64_t place = CallerStackPointer(call);
      // The last frame has no known caller, and goes by its name.
      if (place > caller && (!is_last || same == named.end())) break;
      if (place == 0 && same == named.end() && is_last) break;
      if (call.function.is_span) {
        named.insert(named.begin() + static_cast<ptrdiff_t>(next++), call);
      } else if (same != named.end() && place >= stack.frames[i].stack_pointer) {
        same->open_ns = call.open_ns;
        same->lower_bound = call.lower_bound;
        next = same - named.begin() + 1;
      }
    }
    joined.insert(joined.end(), named.begin(), named.end());
  }
  if (!stack.problem.empty()) joined.insert(joined.end(), recorded.begin(), recorded.end());
  BoundByInnerFrames(joined);
  return joined;
}

}  // namespace

std::vector<ThreadStack> ReadLiveStacks(uint32_t pid, const std::vector<ThreadStack>& recorded,
                                        absl::FunctionRef<bool(const ThreadStack&)> wanted,
                                        Binaries& binaries, Warnings& warnings) {
  const absl::StatusOr<std::unique_ptr<LiveProcess>> process = LiveProcess::Open(pid);
  const uint32_t inner_pid = InnerPid(pid);
  FunctionTable functions;
  std::vector<ThreadStack> stacks;
  for (const uint32_t tid : NumberedEntries(ProcPath(pid, "task"))) {
    const std::optional<format::ThreadLookRecord> look = LookAtThread(pid, tid);
    if (!look || look->state == '\0') continue;
    ThreadStack stack = {
        .pid = inner_pid,
        .tid = look->tid,
        .name = ValidUtf8(ProcText(ProcPath(pid, absl::StrCat("task/", tid, "/comm")))),
        .state = look->state,
        .system_call = look->system_call,
        .live = true};
    if (!wanted(stack)) continue;
    const MachineStack unwound =
        process.ok() ? (*process)->StackOf(tid)
                     : MachineStack{.problem = std::string(process.status().message())};
    stack.whole = unwound.problem.empty();
    if (!stack.whole) {
      warnings.Add(
          WarningCode::kStackPartial,
          "a stack was not unwound to its end, and has only recorded frames from there, since " +
              unwound.problem);
    }
    const auto own = std::ranges::find(recorded, stack.tid, &ThreadStack::tid);
    stack.frames = Join(
        unwound, own != recorded.end() ? std::span(own->frames) : std::span<const StackFrame>(),
        binaries, functions);
    stacks.push_back(std::move(stack));
  }
  return stacks;
}

}  // namespace callspan
