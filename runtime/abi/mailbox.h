// SPDX-License-Identifier: Apache-2.0
// How `callspan attach` asks a running process for a recording, which is called a visit. The
// command only reads and writes the process's memory, through /proc/PID/mem, and stops no thread.
//
// It knocks, which is to open the gates that are closed, and then posts a request. The next call
// with probes finds that and does all the work. A request holds only while the command renews its
// lease, so whatever a killed command leaves behind, the runtime undoes.
#ifndef CALLSPAN_RUNTIME_ABI_MAILBOX_H_
#define CALLSPAN_RUNTIME_ABI_MAILBOX_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/probes.h"

namespace callspan::abi {

// An ELF note of kNoteOwner, which holds the distance from itself to the Mailbox as an int32_t.
inline constexpr uint32_t kNoteMailbox = 3;
inline constexpr uint32_t kMailboxVersion = 1;

// A knock calls the hooks, and in its upper half has the record's number among those of all
// modules. A probe that sees it half written sees a knock too, and so does one whose gate was
// closed between its test and its call of the hook.
constexpr uint64_t KnockGate(uint64_t number) { return (number << 32) % kTallyBias | kGateHooked; }
constexpr uint64_t KnockedNumber(uint64_t gate) { return gate >> 32; }
constexpr bool IsKnock(uint64_t gate) { return gate < kTallyBias && gate % kGateHooked == 0; }

// Records of another version may have another size, so nothing after the first can be trusted.
inline bool AreOfThisVersion(const ProbeRecord* records, size_t bytes) {
  for (size_t i = 0; i < bytes / sizeof(ProbeRecord); ++i) {
    if (!records[i].is_padding() && records[i].version != kProbeVersion) return false;
  }
  return bytes % sizeof(ProbeRecord) == 0;
}

// The records of one module. Never freed.
struct RecordRange {
  ProbeRecord* records;
  size_t bytes;  // Zero while the module is not loaded.
  uint64_t first_number;
  const RecordRange* next;
};

// Only the command writes this. The kernel clears it in a forked child.
struct VisitRequest {
  uint64_t lease_end_ns;  // On the process's CLOCK_MONOTONIC.
  uint64_t id;            // Of the visit that is wanted; zero for none.
  uint32_t pid;           // As the process knows itself. A child of vfork sees the request too.
  // Set while the command writes gates or settings. The runtime then unloads no module and begins
  // no recording. Each side sets its own field first, and then reads the other's.
  uint8_t is_knocking;
};

enum class MailboxState : uint32_t {
  kIdle,
  kBeginning,
  kVisited,
  kOwnRecording,  // Variables or the API have decided what is recorded.
};

struct Mailbox {
  static constexpr size_t kSettingsBytes = 128 << 10;

  uint32_t version;  // Zero in a runtime that the process does not use.
  MailboxState state;
  uint64_t answered_id;  // The latest request that has begun a visit, or has failed to.
  const VisitRequest* request;
  const RecordRange* ranges;
  char* settings;  // The command's entries NAME=VALUE, each ended by a NUL, and then an empty one.
};

}  // namespace callspan::abi

#endif  // CALLSPAN_RUNTIME_ABI_MAILBOX_H_
