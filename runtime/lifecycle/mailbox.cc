// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/mailbox.h"

#include <string.h>
#include <sys/mman.h>

#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

struct alignas(kMaxPageSize) RequestPage : abi::VisitRequest {};

constinit RequestPage request = {};
constinit char posted_settings[abi::Mailbox::kSettingsBytes] = {};

// Orders a store before a load, for the command to see them so.
void FullFence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

bool IsLeased() {
  const uint64_t end_ns = LeaseEndNs();
  return end_ns != 0 && MonotonicNs() < end_ns;
}

void AwaitKnocks() {
  FullFence();
  while (IsKnocking()) SleepNs(kNsPerMs);
}

void SetAllGates(bool knocks) CALLSPAN_LOCKED {
  for (const abi::RecordRange* range = mailbox.ranges; range != nullptr; range = range->next) {
    if (!abi::AreOfThisVersion(range->records, range->bytes)) continue;
    for (size_t i = 0; i < range->bytes / sizeof(abi::ProbeRecord); ++i) {
      abi::ProbeRecord& record = range->records[i];
      const uint64_t gate = knocks ? abi::KnockGate(range->first_number + i) : 0;
      if (!record.is_padding() && LoadShared(record.gate) != gate) Publish(record.gate, gate);
    }
  }
}

}  // namespace

constinit abi::Mailbox mailbox = {};

void OpenMailbox(abi::MailboxState first_state) {
  if (first_state == abi::MailboxState::kIdle)
    Syscall(SYS_madvise, &request, sizeof(request), MADV_WIPEONFORK);
  mailbox.state = first_state;
  mailbox.request = &request;
  mailbox.settings = posted_settings;
  Publish(mailbox.version, abi::kMailboxVersion);
}

void ListRecords(Module& module) {
  const abi::Attachment& attachment = *module.attachment;
  abi::RecordRange& range = module.record_range;
  const bool is_new = range.records == nullptr;
  range.records = attachment.records;
  Publish(range.bytes, reinterpret_cast<uintptr_t>(attachment.records_end) -
                           reinterpret_cast<uintptr_t>(attachment.records));
  if (!is_new) return;
  static uint64_t record_count = 0;
  range.first_number = record_count;
  record_count += range.bytes / sizeof(abi::ProbeRecord);
  range.next = mailbox.ranges;
  Publish(mailbox.ranges, &range);
}

void UnlistRecords(Module& module) {
  Publish(module.record_range.bytes, 0U);
  AwaitKnocks();
}

const abi::ProbeRecord* KnockedRecord(uint64_t gate) {
  if (gate == 0) return nullptr;
  for (const abi::RecordRange* range = LoadShared(mailbox.ranges); range != nullptr;
       range = range->next) {
    const uint64_t index = abi::KnockedNumber(gate) - range->first_number;
    if (index < LoadShared(range->bytes) / sizeof(abi::ProbeRecord)) return &range->records[index];
  }
  return nullptr;
}

uint64_t WantedVisit() { return IsLeased() ? LoadShared(request.id) : 0; }

uint64_t LeaseEndNs() { return LoadShared(request.lease_end_ns); }

bool IsRequestWaiting() {
  const uint64_t id = LoadShared(request.id);
  return id != 0 && id != LoadShared(mailbox.answered_id) && IsLeased();
}

bool IsKnocking() { return LoadShared(request.is_knocking) != 0 && IsLeased(); }

void ClaimMailbox(abi::MailboxState claim) {
  Publish(mailbox.state, claim);
  AwaitKnocks();
}

char* const* PostedSettings() {
  constexpr size_t kMostEntries = 64;
  static char* entries[kMostEntries + 1];
  char* const last_byte = posted_settings + sizeof(posted_settings) - 1;
  *last_byte = '\0';
  size_t count = 0;
  for (char* text = posted_settings; text < last_byte && *text != '\0' && count < kMostEntries;
       text += strlen(text) + 1) {
    entries[count++] = text;
  }
  entries[count] = nullptr;
  return entries;
}

void CloseGates() { SetAllGates(false); }

void RepeatKnocks() {
  FullFence();
  if (IsKnocking() || IsRequestWaiting()) SetAllGates(true);
}

}  // namespace callspan::runtime
