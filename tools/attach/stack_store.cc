// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/stack_store.h"

#include <vector>

namespace callspan::attach {

LiveProcess& StackStore::Current() {
  if (!std::exchange(is_stale_, false)) return *process_;
  // The last list stays good for a process that has ended meanwhile.
  if (absl::StatusOr<std::unique_ptr<LiveProcess>> fresh = LiveProcess::Open(pid_); fresh.ok()) {
    process_ = *std::move(fresh);
    places_.clear();
  }
  return *process_;
}

uint32_t StackStore::AddRunning(uint32_t thread_frame, uint32_t tid,
                                const ThreadSnapshot& snapshot) {
  return Add(thread_frame, Current().AddressesOf(tid, snapshot));
}

std::optional<uint32_t> StackStore::AddBlocked(uint32_t thread_frame, uint32_t tid) {
  const std::optional<AddressStack> stack = Current().AddressesOfBlocked(tid);
  return stack ? std::optional(Add(thread_frame, *stack)) : std::nullopt;
}

uint32_t StackStore::Add(uint32_t thread_frame, const AddressStack& stack) {
  // Generated code may have any number of addresses.
  constexpr size_t kMostPlaces = 1 << 20;
  if (places_.size() > kMostPlaces) places_.clear();
  std::vector<SampleFile::Place> places;
  for (const AddressStack::Frame& frame : stack.frames) {
    const auto [known, is_new] = places_.try_emplace(frame.address);
    if (is_new) known->second = file_.PlaceOf(process_->Describe(frame));
    places.push_back(known->second);
  }
  return file_.StackFrame(thread_frame, places, stack.is_whole);
}

}  // namespace callspan::attach
