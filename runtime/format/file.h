// SPDX-License-Identifier: Apache-2.0
// The container of a .cspan file: a header, then chunks, all little-endian. The runtime maps
// chunks and updates them in place, so a reader may meet any state between two stores.
#ifndef CALLSPAN_RUNTIME_FORMAT_FILE_H_
#define CALLSPAN_RUNTIME_FORMAT_FILE_H_

#include <stdint.h>

namespace callspan::format {

// A recording that the user has not named is kFilePrefix, a number, and kFileExtension. In a
// directory that the user has named, each process's is kFileInDirectory.
inline constexpr char kFilePrefix[] = "callspan.";
inline constexpr char kFileExtension[] = ".cspan";
inline constexpr char kFileInDirectory[] = "callspan.%h.%p.cspan";

inline constexpr char kMagic[8] = {'\x89', 'C', 'S', 'P', 'A', 'N', '\r', '\n'};
// A version only adds kinds, flags and fields that were zero, so one reader serves all up to its
// own.
inline constexpr uint32_t kVersion = 2;
inline constexpr uint64_t kChunkAlignment = 64;

struct FileHeader {
  char magic[8];
  uint32_t version;
  uint32_t reserved;
  // Committed last. Bytes past it are ignored; a file shorter than it is damaged.
  uint64_t length;
  uint64_t unused[5];
};
static_assert(sizeof(FileHeader) == kChunkAlignment);

enum class ChunkKind : uint32_t {
  kFree = 1,          // Space that holds nothing.
  kProcess = 2,       // One Process. The chunks up to the next kProcess belong to it.
  kRecords = 3,       // Records, each led by a RecordHeader.
  kNodes = 4,         // Nodes of the tree that ChunkHeader::tree names.
  kTimeline = 5,      // A TimelineHeader, then event units.
  kSampleFrames = 6,  // Sampled stacks with their totals.
  kSamples = 7,       // The time of each sample.
  // A uint64_t for each TallyRecord::index: the thread's calls of that function while it was only
  // tallied. A tree may have several such chunks, which readers add up.
  kTallies = 8,
  // The same for the calls that are not shown, outside sessions or under a hidden function. They
  // are kept for what they cost.
  kUnshownTallies = 9,
  kLocks = 11,        // An array of Lock.
  kLockPaths = 12,    // An array of LockPath.
  kAllocations = 13,  // One thread's heap allocations, by where they were made.
  // Kinds from 64 are written by the tools alone.
  kSymbols = 64,
  kCompressed = 65,
  kPackedTimeline = 66,
};

// A reader skips a chunk of unknown kind unless it has this flag.
inline constexpr uint32_t kMustUnderstand = 1;

struct ChunkHeader {
  ChunkKind kind;
  uint32_t flags;
  uint64_t size;  // With this header; a multiple of kChunkAlignment.
  uint64_t used;  // Payload bytes in use, committed after the bytes themselves.
  // Where the payload was mapped. Nodes and sample frames refer to each other by address.
  uint64_t address;
  uint32_t tree;
  uint32_t reserved;
  uint64_t unused[3];
};
static_assert(sizeof(ChunkHeader) == kChunkAlignment);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_FILE_H_
