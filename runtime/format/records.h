// SPDX-License-Identifier: Apache-2.0
// What kRecords chunks hold. A record is a fixed struct, then the NUL-terminated strings that its
// comment lists. Readers skip unknown kinds. A record may refer to one that comes later.
#ifndef CALLSPAN_RUNTIME_FORMAT_RECORDS_H_
#define CALLSPAN_RUNTIME_FORMAT_RECORDS_H_

#include <stdint.h>

#include "runtime/format/process.h"

namespace callspan::format {

enum class RecordKind : uint32_t {
  kSetting = 1,
  kWarning = 2,
  kModule = 3,
  kFunction = 4,
  kThread = 5,
  kResourceSample = 6,
  kSessionTimes = 7,
  kQuietTime = 8,
  kTally = 9,
  kProbeCost = 10,
  kOverhead = 11,
  kProcessLook = 12,
  kThreadLook = 13,
  kExport = 14,
  kThreadLocks = 18,
  kSignature = 32,  // See values.h.
};

struct RecordHeader {
  RecordKind kind;
  uint32_t size;  // With this header and the strings; a multiple of 8.
};

// Strings: name, value. One per CALLSPAN_ variable that was set, and one named "command".
struct SettingRecord {
  static constexpr RecordKind kKind = RecordKind::kSetting;
  RecordHeader header;
};

// Strings: code, message. For warnings that quote something, unlike an Anomaly.
struct WarningRecord {
  static constexpr RecordKind kKind = RecordKind::kWarning;
  RecordHeader header;
  uint64_t count;  // Zero once withdrawn, as when a selector matches in a module loaded later.
};

// Strings: path.
struct ModuleRecord {
  static constexpr RecordKind kKind = RecordKind::kModule;
  RecordHeader header;
  uint32_t id;  // From 1.
  uint32_t build_id_size;
  uint8_t build_id[32];
};
static_assert(sizeof(ModuleRecord) == 48);

// Strings: symbol. A function that a sampled library exports, in case its file is deleted.
struct ExportRecord {
  static constexpr RecordKind kKind = RecordKind::kExport;
  RecordHeader header;
  uint32_t module;
  uint32_t size;
  uint64_t address;
};
static_assert(sizeof(ExportRecord) == 24);

// How the probes got into a function. Spans, and all functions in files of version 1, have kOther.
// A function with kLibrary has none: its calls are met at its callers' import slots.
enum class FrontEnd : uint16_t { kOther = 0, kPass = 1, kFunctions = 2, kXray = 3, kLibrary = 4 };
inline constexpr uint32_t kFrontEndCount = 5;

enum class FunctionKind : uint16_t {
  kFunction = 0,
  kLine = 1,  // A statement probe of the function `symbol`; a line may have several.
  kSpan = 2,  // Named by the program through the API.
};

// Strings: symbol (mangled; empty if unknown), source file (empty if unknown). Written at the
// first call.
struct FunctionRecord {
  static constexpr RecordKind kKind = RecordKind::kFunction;
  RecordHeader header;
  uint32_t id;  // From 1, dense.
  FunctionKind kind;
  FrontEnd front_end;
  uint32_t module;   // Zero if none.
  uint32_t line;     // Zero if unknown.
  uint64_t address;  // As in the module's symbol table; zero if unknown.
};
static_assert(sizeof(FunctionRecord) == 32);

// Names a word of the kTallies chunks.
struct TallyRecord {
  static constexpr RecordKind kKind = RecordKind::kTally;
  RecordHeader header;
  uint32_t index;  // From 1.
  uint32_t function;
};
static_assert(sizeof(TallyRecord) == 16);

// Updated in place.
struct ProbeCostRecord {
  static constexpr RecordKind kKind = RecordKind::kProbeCost;
  RecordHeader header;
  FrontEnd front_end;
  uint16_t reserved;
  uint32_t tallied_ps;
  ProbeCost cost;
};
static_assert(sizeof(ProbeCostRecord) == 32);

// What recording has cost a thread, beyond its calls times their ProbeCost; updated in place.
struct OverheadRecord {
  static constexpr RecordKind kKind = RecordKind::kOverhead;
  RecordHeader header;
  uint32_t tree;
  uint32_t reserved;
  uint64_t
      bookkeeping_ps;   // New paths, walks of the stack, sessions, CPU clocks, writing the file.
  uint64_t skipped_ps;  // The hooks of calls that were not recorded.
  uint64_t sampling_ps;
};
static_assert(sizeof(OverheadRecord) == 40);

enum ThreadFlags : uint32_t {
  kThreadEnded = 1,
  kThreadPooled = 2,  // Later threads went on with this tree; `resources` is their sum.
};

// The owner of a call tree; updated in place.
struct ThreadRecord {
  static constexpr RecordKind kKind = RecordKind::kThread;
  RecordHeader header;
  uint32_t tree;  // From 1, dense.
  uint32_t tid;   // Of the first thread to own the tree.
  uint32_t flags;
  uint32_t thread_count;
  uint64_t start_ticks;
  uint64_t end_ticks;  // The latest time at which the thread is known to have run.
  char name[16];
  ResourceUse resources;
};
static_assert(sizeof(ThreadRecord) == 136);

// The time from a thread's last event to the exit or a save; updated in place. The tree has it
// already, and the calls that are open at the end of the timeline last so much longer.
struct QuietTimeRecord {
  static constexpr RecordKind kKind = RecordKind::kQuietTime;
  RecordHeader header;
  uint32_t tree;
  uint32_t preempted_us;  // The part of wait_ns in which the thread could have run.
  uint64_t ticks;
  uint64_t wait_ns;
};
static_assert(sizeof(QuietTimeRecord) == 32);

// A process that hangs or is killed cannot say how long its open calls have lasted, so the tools
// look at it from outside. They add these two when it has died, or to a copy of its file.
struct ProcessLookRecord {
  static constexpr RecordKind kKind = RecordKind::kProcessLook;
  RecordHeader header;
  uint64_t age_ns;  // Since Process::start.
  uint32_t is_end;  // Zero if the process may have gone on after that.
  uint32_t reserved;
};
static_assert(sizeof(ProcessLookRecord) == 24);

// What the kernel last said of a thread.
struct ThreadLookRecord {
  static constexpr RecordKind kKind = RecordKind::kThreadLook;
  RecordHeader header;
  uint32_t tid;  // As in the ThreadRecord.
  char state;    // The letter of /proc/PID/stat; zero if unknown.
  char reserved[3];
  uint64_t age_ns;
  uint64_t cpu_ns;
  uint64_t voluntary_switches;
  char system_call[24];  // Its name; empty if there is none, or it is unknown.
};
static_assert(sizeof(ThreadLookRecord) == 64);

inline constexpr uint32_t kMaxHeldLocks = 16;

// The locks that a thread holds, and the one that it waits for; updated in place.
struct ThreadLocksRecord {
  static constexpr RecordKind kKind = RecordKind::kThreadLocks;
  RecordHeader header;
  uint32_t tree;
  uint32_t tid;
  uint64_t awaited_address;  // Zero unless it waits. It is stored after the next four fields.
  uint64_t wait_start_ticks;
  uint32_t awaited_lock;  // Lock::id.
  uint32_t wait_path;     // LockPath::id, or zero.
  uint64_t wait_has_deadline;
  // Of locks without an entry of their own. It may wrap: only the sum of all threads has a meaning.
  uint64_t other_acquisitions;
  uint64_t held_addresses[kMaxHeldLocks];  // Zero where unused.
};
static_assert(sizeof(ThreadLocksRecord) == 184);

// Totals so far. Those of the whole process have tid zero.
struct ResourceSampleRecord {
  static constexpr RecordKind kKind = RecordKind::kResourceSample;
  RecordHeader header;
  uint32_t tid;
  uint32_t reserved;
  uint64_t ticks;
  ResourceUse resources;
};
static_assert(sizeof(ResourceSampleRecord) == 104);

// Each power of two has 32 buckets, so a bucket is at most 3.2% wide; the last holds all from
// about 19 hours.
inline constexpr uint32_t kBucketBits = 5;
inline constexpr uint32_t kBucketCount = 42 << kBucketBits;

constexpr uint32_t BucketOf(uint64_t ns) {
  if (ns < (1U << kBucketBits)) return static_cast<uint32_t>(ns);
  const uint32_t shift = 63 - __builtin_clzll(ns) - kBucketBits;
  const uint64_t bucket = (uint64_t{shift} << kBucketBits) + (ns >> shift);
  return bucket < kBucketCount ? static_cast<uint32_t>(bucket) : kBucketCount - 1;
}

constexpr uint64_t BucketStartNs(uint32_t bucket) {
  if (bucket < (1U << kBucketBits)) return bucket;
  const uint32_t shift = (bucket >> kBucketBits) - 1;
  return uint64_t{bucket - (shift << kBucketBits)} << shift;
}

// The wall times of every finished session of one root; updated in place.
struct SessionTimesRecord {
  static constexpr RecordKind kKind = RecordKind::kSessionTimes;
  RecordHeader header;
  uint32_t function;
  uint32_t reserved;
  uint64_t max_ns;
  uint64_t buckets[kBucketCount];
};
static_assert(sizeof(SessionTimesRecord) == 24 + 8 * kBucketCount);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_RECORDS_H_
