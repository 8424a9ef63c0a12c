// SPDX-License-Identifier: Apache-2.0
#include "runtime/libcalls/return_sites.h"

#include <string.h>

#include "runtime/core/call_path.h"
#include "runtime/core/recording.h"
#include "runtime/functions/selection.h"
#include "runtime/imports/machine_code.h"
#include "runtime/libcalls/layout.h"
#include "runtime/unwind/rule_cache.h"

namespace callspan::runtime {

// By the low bits of the return address.
[[gnu::visibility("hidden")]] ReturnSite* recent_sites[RECENT_SITES] asm("callspan_recent_sites");

namespace {

constexpr size_t kMostSites = THUNK_AREA_SIZE / THUNK_SIZE;

// A loop of tail calls between libraries would otherwise take a thunk at each turn.
constexpr uint8_t kMostOuterThunks = 3;

void (*thunk_exit)() = nullptr;
AddressMap<ReturnSite*> sites;
size_t site_count CALLSPAN_GUARDED = 0;
bool is_exhausted = false;

// Two sites may have one key, and the later then takes the next free one.
uintptr_t KeyOf(const LibraryFunction& function, uintptr_t return_address) {
  return return_address ^ uintptr_t { function.id } << 41;
}

ReturnSite* Find(const LibraryFunction& function, uintptr_t return_address, uintptr_t& key) {
  for (key = KeyOf(function, return_address);; ++key) {
    ReturnSite* const* site = sites.Find(key);
    if (site == nullptr) return nullptr;
    if ((*site)->return_address == return_address && (*site)->function == function.id) return *site;
  }
}

ReturnSite*& RecentPlaceOf(const ReturnSite& site) {
  return recent_sites[site.return_address % RECENT_SITES];
}

ReturnSite& SiteAt(size_t index) {
  return *ReturnSiteAt(reinterpret_cast<uintptr_t>(thunk_area) + index * THUNK_SIZE);
}

void WriteThunk(uint8_t* thunk) {
  const auto exit = reinterpret_cast<uintptr_t>(thunk_exit);
#if defined(__x86_64__)
  struct [[gnu::packed]] {
    abi::ThunkStart start;
    uint8_t jump = 0xe9;
    int32_t to_exit = 0;
  } code;
  code.to_exit = static_cast<int32_t>(exit - reinterpret_cast<uintptr_t>(thunk + sizeof(code)));
#else
  struct {
    abi::ThunkStart start;
    uint32_t load = 0x58000051;  // ldr x17, exit
    uint32_t jump = 0xd61f0220;  // br x17
    uintptr_t exit = 0;
  } code;
  code.exit = exit;
#endif
  memcpy(thunk, &code, sizeof(code));
}

// Thunks are written a page at a time, and never change.
bool HasThunk(size_t index) {
  uint8_t* page = thunk_area + index * THUNK_SIZE;
  if (index * THUNK_SIZE % kMaxPageSize != 0) return true;
  if (index == kMostSites) return false;
  for (size_t offset = 0; offset < kMaxPageSize; offset += THUNK_SIZE) WriteThunk(page + offset);
  return MakeExecutable(page, kMaxPageSize) == 0;
}

void LearnCaller(ReturnSite& site) CALLSPAN_LOCKED {
  MemoryReader memory;
  const uintptr_t address = site.return_address - 1;
  const Mapping* mapping =
      site.outer_thunks == 0 && !HasFunctions() ? FindMapping(memory, address) : nullptr;
  site.caller_gate = 0;
  if (mapping != nullptr) {
    FrameRules rules;
    // Code without unwind tables goes by the address of the call.
    if (!FindCachedFrameRules(memory, *mapping, address, &rules)) rules.offset_in_function = 0;
    if (CodeOwner* owner = OwnerOf(*mapping, address, rules))
      site.caller_gate = CallerGateOf(*owner);
    site.shows_caller = site.caller_gate != 0 && mapping->loaded_name[0] == '\0';
  }
  Publish(site.knows_caller, true);
}

bool MayAdd(uintptr_t return_address) {
  const ReturnSite* outer = ReturnSiteAt(return_address);
  return !LoadShared(is_exhausted) && (outer == nullptr || outer->outer_thunks < kMostOuterThunks);
}

ReturnSite* Add(const LibraryFunction& function, uintptr_t return_address,
                uintptr_t key) CALLSPAN_LOCKED {
  if (!MayAdd(return_address)) return nullptr;
  if (!HasThunk(site_count) || !sites.Reserve(state.arena, site_count + 1)) {
    Publish(is_exhausted, true);
    if (live.recording != nullptr) {
      recording().records.Warn(
          "imports_not_rebound",
          "some library calls are counted but have no time: over 32,768 places make them, or the "
          "process may not write code. Select fewer with CALLSPAN_LIBCALLS");
    }
    return nullptr;
  }
  const ReturnSite* outer = ReturnSiteAt(return_address);
  ReturnSite& site = SiteAt(site_count);
  site.return_address = return_address;
  site.caller_address = outer != nullptr ? outer->caller_address : return_address;
  site.function = function.id;
  site.slot = site_count++ % format::kNodeSlots;
  site.outer_thunks = outer != nullptr ? outer->outer_thunks + 1 : 0;
  sites.Add(state.arena, key, &site);
  return &site;
}

[[gnu::noinline]] ReturnSite* MeetSite(LibraryFunction& function, uintptr_t return_address) {
  const Exclusive exclusive;
  Settle(function);
  uintptr_t key = 0;
  ReturnSite* site = Find(function, return_address, key);
  if (site == nullptr) site = Add(function, return_address, key);
  if (site != nullptr && !site->knows_caller) LearnCaller(*site);
  return site;
}

}  // namespace

void SetThunkExit(void (*exit)()) { thunk_exit = exit; }

ReturnSite* SiteFor(LibraryFunction& function, uintptr_t return_address) {
  uintptr_t key = 0;
  ReturnSite* site = Find(function, return_address, key);
  if (site != nullptr && LoadShared(site->knows_caller)) return site;
  const bool is_settled = LoadShared(function.treatment) != Return::kUnsettled;
  if (site == nullptr && is_settled && !MayAdd(return_address)) return nullptr;
  return MeetSite(function, return_address);
}

void NoteRecentSite(ReturnSite& site) {
  // Threads share the table, so it is written only to change it.
  if (LoadShared(RecentPlaceOf(site)) != &site) Publish(RecentPlaceOf(site), &site);
}

void ForgetCallersInLibraries() {
  for (size_t i = 0; i < site_count; ++i) {
    ReturnSite& site = SiteAt(i);
    if (site.shows_caller || site.caller_gate == 0) continue;
    Publish(site.knows_caller, false);
    Publish(RecentPlaceOf(site), nullptr);
  }
}

}  // namespace callspan::runtime
