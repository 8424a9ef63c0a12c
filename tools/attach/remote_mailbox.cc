// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/remote_mailbox.h"

#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "absl/time/clock.h"
#include "runtime/abi/attachment.h"
#include "runtime/os/elf_notes.h"
#include "tools/base/errors.h"
#include "tools/live/file_mappings.h"
#include "tools/recording/looks.h"
#include "tools/recording/proc_files.h"

namespace callspan::attach {
namespace {

using abi::MailboxState;
using abi::VisitRequest;

// Long enough for a busy machine to let this command run again.
constexpr uint64_t kLeaseNs = 2'000'000'000;

// The process's memory may hold anything, so what it claims is bounded.
constexpr size_t kMostNoteBytes = 4096;
constexpr size_t kMostRanges = 65536;
constexpr size_t kMostRecordBytes = size_t{256} << 20;

uint64_t AddressOf(const void* remote) { return reinterpret_cast<uint64_t>(remote); }

// Where the private mappings of files begin that may be ELF headers.
std::vector<uint64_t> ImageStarts(uint32_t pid) {
  std::vector<uint64_t> starts;
  for (const FileMapping& mapping : FileMappingsOf(pid)) {
    // Reading the memory of a device can disturb it.
    const bool is_device =
        mapping.path.starts_with("/dev/") && !mapping.path.starts_with("/dev/shm/");
    if (mapping.is_private && mapping.file_offset == 0 && !is_device)
      starts.push_back(mapping.address);
  }
  return starts;
}

// Zero if the image has no such note.
uint64_t MailboxAddressIn(const Target& target, uint64_t start) {
  const auto header = target.Read<Elf64_Ehdr>(start);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_ident[EI_CLASS] != ELFCLASS64) {
    return 0;
  }
  std::vector<Elf64_Phdr> segments(header->e_phnum);
  if (!target.Read(start + header->e_phoff, segments.data(), segments.size() * sizeof(Elf64_Phdr)))
    return 0;
  const Elf64_Phdr* first = runtime::FindSegment({0, segments.data(), segments.size()}, PT_LOAD);
  if (first == nullptr) return 0;
  const uint64_t bias = start - (first->p_vaddr - first->p_offset);
  for (Elf64_Phdr segment : segments) {
    alignas(8) uint8_t notes[kMostNoteBytes];
    segment.p_memsz = std::min(segment.p_memsz, sizeof(notes));
    if (segment.p_type != PT_NOTE || !target.Read(bias + segment.p_vaddr, notes, segment.p_memsz))
      continue;
    const runtime::Note note = runtime::FindNote({AddressOf(notes) - segment.p_vaddr, &segment, 1},
                                                 abi::kNoteOwner, abi::kNoteMailbox);
    int32_t distance = 0;
    if (note.size != sizeof(distance)) continue;
    std::memcpy(&distance, note.data, sizeof(distance));
    return bias + segment.p_vaddr + (note.data - notes) + distance;
  }
  return 0;
}

bool IsClosed(const abi::ProbeRecord& record) { return record.gate == 0; }

}  // namespace

std::optional<RemoteMailbox> RemoteMailbox::Find(const Target& target) {
  for (const uint64_t start : ImageStarts(target.pid())) {
    const uint64_t address = MailboxAddressIn(target, start);
    const auto mailbox = address != 0 ? target.Read<abi::Mailbox>(address) : std::nullopt;
    if (mailbox && mailbox->version == abi::kMailboxVersion)
      return RemoteMailbox(target, address, *mailbox);
  }
  return std::nullopt;
}

RemoteMailbox::RemoteMailbox(const Target& target, uint64_t address, const abi::Mailbox& mailbox)
    : target_(&target),
      address_(address),
      request_(AddressOf(mailbox.request)),
      settings_(AddressOf(mailbox.settings)),
      clock_offset_ns_(MonotonicOffsetNs(target.pid()) - MonotonicOffsetNs(getpid())) {}

std::vector<abi::RecordRange> RemoteMailbox::Ranges() const {
  std::vector<abi::RecordRange> ranges;
  const abi::RecordRange* next = Look().value_or(abi::Mailbox{}).ranges;
  while (next != nullptr && ranges.size() < kMostRanges) {
    // A module that is loaded again stores its address and then its size, so they are read the
    // other way round.
    const auto bytes = target_->Read<size_t>(AddressOf(next) + offsetof(abi::RecordRange, bytes));
    auto range = target_->Read<abi::RecordRange>(AddressOf(next));
    if (!bytes || !range) break;
    range->bytes = *bytes <= kMostRecordBytes ? *bytes : 0;
    ranges.push_back(*range);
    next = range->next;
  }
  return ranges;
}

std::vector<abi::ProbeRecord> RemoteMailbox::RecordsIn(const abi::RecordRange& range) const {
  std::vector<abi::ProbeRecord> records(range.bytes / sizeof(abi::ProbeRecord));
  if (!target_->Read(AddressOf(range.records), records.data(),
                     records.size() * sizeof(abi::ProbeRecord)) ||
      !abi::AreOfThisVersion(records.data(), range.bytes)) {
    records.clear();
  }
  return records;
}

bool RemoteMailbox::HasProbes() const {
  return std::ranges::any_of(Ranges(), [&](const abi::RecordRange& range) {
    return !std::ranges::all_of(RecordsIn(range), &abi::ProbeRecord::is_padding);
  });
}

void RemoteMailbox::RenewLease() {
  lease_end_ns_ = MonotonicNowNs() + kLeaseNs;
  Set(offsetof(VisitRequest, lease_end_ns), lease_end_ns_ + clock_offset_ns_);
}

absl::Status RemoteMailbox::BeginKnocking() {
  // First, or the new lease would revive the request of a command that was killed.
  Set(offsetof(VisitRequest, id), uint64_t{0});
  Set(offsetof(VisitRequest, pid), InnerPid(target_->pid()));
  RenewLease();
  Set(offsetof(VisitRequest, is_knocking), uint8_t{1});
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  const absl::Time deadline = absl::Now() + absl::Seconds(10);
  std::optional<abi::Mailbox> mailbox = Look();
  for (; mailbox && mailbox->state == MailboxState::kBeginning; mailbox = Look()) {
    if (absl::Now() > deadline) {
      return Error("process ", target_->pid(),
                   " is still beginning a recording: if it is stopped, let it go on");
    }
    absl::SleepFor(absl::Milliseconds(1));
    RenewLease();
  }
  if (!mailbox) return Error("process ", target_->pid(), " has ended");
  if (mailbox->state == MailboxState::kOwnRecording)
    return Error("process ", target_->pid(), " has just begun a recording of its own");
  return absl::OkStatus();
}

// Open gates belong to the runtime, which may be changing them, so only runs of closed ones are
// written.
void RemoteMailbox::Knock() {
  for (const abi::RecordRange& range : Ranges()) {
    std::vector<abi::ProbeRecord> records = RecordsIn(range);
    for (auto end = records.begin(); end != records.end();) {
      const auto run = std::find_if(end, records.end(), IsClosed);
      end = std::find_if_not(run, records.end(), IsClosed);
      for (auto record = run; record != end; ++record) {
        if (!record->is_padding())
          record->gate = abi::KnockGate(range.first_number + (record - records.begin()));
      }
      // If this command was stopped for so long, the process may have unloaded the module.
      if (MonotonicNowNs() + kLeaseNs / 2 > lease_end_ns_) return;
      target_->Write(AddressOf(range.records + (run - records.begin())), std::to_address(run),
                     (end - run) * sizeof(*run));
    }
  }
}

absl::Status RemoteMailbox::Post(uint64_t id, const std::string& settings) {
  if (settings.size() >= abi::Mailbox::kSettingsBytes) {
    return Error("the selectors are too long to hand over (", settings.size(), " bytes; at most ",
                 abi::Mailbox::kSettingsBytes, "): use wildcards");
  }
  absl::Status status = BeginKnocking();
  if (status.ok()) {
    target_->Write(settings_, settings.c_str(), settings.size() + 1);
    Knock();
    Set(offsetof(VisitRequest, id), id);
  }
  Set(offsetof(VisitRequest, is_knocking), uint8_t{0});
  return status;
}

void RemoteMailbox::Withdraw(bool knocks) {
  Set(offsetof(VisitRequest, id), uint64_t{0});
  if (knocks && BeginKnocking().ok()) Knock();
  Set(offsetof(VisitRequest, is_knocking), uint8_t{0});
}

}  // namespace callspan::attach
