// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/recording_file.h"

#include <linux/close_range.h>
#include <linux/falloc.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "runtime/core/output_path.h"
#include "runtime/core/probe_cost.h"
#include "runtime/core/process_state.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

using format::Anomaly;
using format::ChunkHeader;
using format::ChunkKind;

constexpr uint64_t kFirstExtent = 16 << 10;
constexpr uint64_t kLargestExtent = 2 << 20;

struct File {
  int descriptors[kDescriptorTables] = {-1, -1};
  dev_t device = 0;
  ino_t inode = 0;
  format::FileHeader* header = nullptr;
  uint64_t length = 0;
  uint64_t freed = 0;
  uint64_t mapped = 0;
  ChunkHeader* spare = nullptr;  // The free chunk that ends the latest extent.
  bool timeline_ended = false;
  uint64_t timeline_writes = 0;
  uint64_t metered_ns = 0;
  uint64_t metered_units = 0;
};

File file;
char zeros[64 << 10];

bool IsOurs(int descriptor) {
  struct stat status{};
  return !Failed(Syscall(SYS_fstat, descriptor, &status)) && status.st_dev == file.device &&
         status.st_ino == file.inode;
}

// The program may have closed the descriptor and given its number to another file.
int Descriptor() {
  int& descriptor = file.descriptors[DescriptorTableIndex()];
  if (IsOurs(descriptor)) return descriptor;
  descriptor = OpenFile(OutputPath(), O_RDWR | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return descriptor;
  if (!IsOurs(descriptor)) {
    CloseFile(descriptor);
    return descriptor = -ENOENT;
  }
  return descriptor = MoveToHighDescriptor(descriptor);
}

// The bytes that may still be appended, and what to say when they run out. Passing the system's
// limit would raise SIGXFSZ.
uint64_t RoomFor(Need need, Anomaly* reason) {
  const uint64_t system_limit = Excess(SoftLimit(RLIMIT_FSIZE), file.freed);
  const uint64_t limit = Min(state.options.max_size, system_limit);
  *reason = limit == system_limit ? Anomaly::kWriteFailed : Anomaly::kSizeCap;
  const uint64_t reserve = Max(limit / 8, Min<uint64_t>(limit / 2, 256 << 10));
  const uint64_t kept = need == Need::kTimeline ? reserve : need == Need::kPaths ? reserve / 3 : 0;
  return Excess(limit - kept, file.length - file.freed) & ~(format::kChunkAlignment - 1);
}

void NoteRefusal(Need need, Anomaly reason) {
  if (need == Need::kTimeline) file.timeline_ended = true;
  if (need == Need::kTimeline || reason == Anomaly::kWriteFailed) NoteAnomaly(reason);
}

void Commit(uint64_t size) {
  file.length += size;
  Publish(file.header->length, file.length);
}

// Maps `size` new bytes at the end of the file. They are not committed.
long MapAtEnd(uint64_t size) {
  // A program that limits its address space needs it for itself.
  if (file.mapped + size > SoftLimit(RLIMIT_AS) / 8) return -ENOMEM;
  const int descriptor = Descriptor();
  long result = descriptor;
  for (uint64_t done = 0; done < size && !Failed(result); done += sizeof(zeros)) {
    result = WriteAllAt(descriptor, zeros, Min(size - done, sizeof(zeros)), file.length + done);
  }
  const uint64_t skipped = file.length % kMaxPageSize;
  if (!Failed(result)) {
    result = Syscall(SYS_mmap, nullptr, skipped + size, PROT_READ | PROT_WRITE, MAP_SHARED,
                     descriptor, file.length - skipped);
  }
  if (Failed(result)) {
    Syscall(SYS_ftruncate, descriptor, file.length);
    return result;
  }
  file.mapped += size;
  return result + static_cast<long>(skipped);
}

ChunkHeader* MakeFreeChunk(uintptr_t address, uint64_t size) {
  auto* chunk = reinterpret_cast<ChunkHeader*>(address);
  chunk->kind = ChunkKind::kFree;
  chunk->size = size;
  return chunk;
}

// Returns a free chunk of at least `size` bytes in a new extent.
ChunkHeader* AddExtent(uint64_t size, Need need) {
  Anomaly reason = Anomaly::kSizeCap;
  const uint64_t room = RoomFor(need, &reason);
  const uint64_t usual = RoundUp(Min(Max(file.mapped / 8, kFirstExtent), kLargestExtent), 4096);
  if (room >= size) {
    for (const uint64_t extent :
         {size + Min(usual, (room - size) / 4 & ~(format::kChunkAlignment - 1)), size}) {
      const long address = MapAtEnd(extent);
      if (Failed(address)) continue;
      ChunkHeader* chunk = MakeFreeChunk(address, extent);
      Commit(extent);
      return chunk;
    }
    reason = Anomaly::kWriteFailed;
  }
  NoteRefusal(need, reason);
  return nullptr;
}

// Times one write in so many, and adds a call's share of it to the probes' cost.
class WriteCostMeter {
 public:
  explicit WriteCostMeter(size_t units) {
    constexpr uint64_t kPeriod = 17;
    if (file.timeline_writes++ % kPeriod != 1 || state.options.min_time_ns != 0) return;
    file.metered_units += units;
    start_ns_ = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  }
  ~WriteCostMeter() {
    constexpr uint64_t kUnitsInCall = 3;
    if (start_ns_ == 0 || file.metered_units == 0) return;
    file.metered_ns += ReadClockNs(CLOCK_THREAD_CPUTIME_ID) - start_ns_;
    SetTimelineWriteCost(file.metered_ns * 1000 * kUnitsInCall / file.metered_units);
  }
  WriteCostMeter(const WriteCostMeter&) = delete;
  WriteCostMeter& operator=(const WriteCostMeter&) = delete;

 private:
  uint64_t start_ns_ = 0;
};

// Adjacent chunks that were never mapped.
struct Hole {
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t newly_free = 0;
};

// Makes them one chunk: each header would keep a block of the disk, and be read by every later
// drop.
void PunchHole(int descriptor, const Hole& hole) {
  if (hole.newly_free == 0) return;
  ChunkHeader chunk{};
  chunk.kind = ChunkKind::kFree;
  chunk.flags = format::kMustUnderstand;
  chunk.size = hole.size;
  if (WriteAllAt(descriptor, &chunk, sizeof(chunk), hole.offset) == 0 &&
      Syscall(SYS_fallocate, descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              hole.offset + sizeof(chunk), hole.size - sizeof(chunk)) == 0) {
    file.freed += hole.newly_free;
  }
}

struct ChunkStart {
  ChunkHeader header;
  format::TimelineHeader timeline;
};

long ReadChunkStart(int descriptor, uint64_t offset, ChunkStart* start) {
  *start = {};
  const long result = Syscall(SYS_pread64, descriptor, start, sizeof(*start), offset);
  return Failed(result) || start->header.size != 0 ? result : -EIO;
}

long CopyBytes(int from, uint64_t offset, int to, uint64_t to_offset, uint64_t size) {
  if (to_offset + size > SoftLimit(RLIMIT_FSIZE)) return -EFBIG;
  long result = Syscall(SYS_lseek, to, to_offset, SEEK_SET);
  for (const uint64_t end = offset + size; offset < end && !Failed(result);) {
    result = Syscall(SYS_sendfile, to, from, &offset, end - offset);
    if (result == 0) result = -EIO;
  }
  return result;
}

// Leaves out free space, of which a drop leaves much, and any buffer that its thread began anew
// while it was being copied.
long CopyChunks(int copy) {
  const int descriptor = Descriptor();
  format::FileHeader header = *file.header;
  header.length = sizeof(header);
  ChunkStart before;
  ChunkStart after;
  for (uint64_t offset = sizeof(header); offset < file.length; offset += before.header.size) {
    long result = ReadChunkStart(descriptor, offset, &before);
    if (Failed(result)) return result;
    if (before.header.kind == ChunkKind::kFree) continue;
    result = CopyBytes(descriptor, offset, copy, header.length, before.header.size);
    if (!Failed(result)) result = ReadChunkStart(descriptor, offset, &after);
    if (Failed(result)) return result;
    if (before.header.kind != ChunkKind::kTimeline || memcmp(&before, &after, sizeof(after)) == 0) {
      header.length += before.header.size;
    }
  }
  const long result = Syscall(SYS_ftruncate, copy, header.length);
  return Failed(result) ? result : WriteAllAt(copy, &header, sizeof(header), 0);
}

}  // namespace

bool OpenRecordingFile(const format::Process& process) {
  if (IsOurs(file.descriptors[0])) CloseFile(file.descriptors[0]);
  file = {};
  state.header = nullptr;
  state.unsaid_anomalies = 0;
  state.own_table_thread = 0;
  const int descriptor = CreateOutputFile(process);
  if (descriptor < 0) return false;
  struct stat status{};
  Syscall(SYS_fstat, descriptor, &status);
  file.device = status.st_dev;
  file.inode = status.st_ino;
  file.descriptors[0] = MoveToHighDescriptor(descriptor);

  const long address = SoftLimit(RLIMIT_FSIZE) < kFirstExtent ? -EFBIG : MapAtEnd(kFirstExtent);
  if (Failed(address)) {
    Say({"cannot write ", OutputPath(), ": ", ErrorText(address),
         ". Set CALLSPAN_OUT to a file with room, on a file system that can map files. ",
         "The program runs unrecorded."});
    Syscall(SYS_unlinkat, AT_FDCWD, OutputPath(), 0);
    CloseFile(file.descriptors[0]);
    return false;
  }
  file.header = reinterpret_cast<format::FileHeader*>(address);
  file.spare = MakeFreeChunk(address + sizeof(*file.header), kFirstExtent - sizeof(*file.header));
  ChunkHeader* chunk = AllocateChunk(ChunkKind::kProcess, sizeof(process), Need::kTotals);
  state.header = PayloadOf<format::Process>(chunk);
  *state.header = process;
  chunk->used = sizeof(process);
  file.header->version = format::kVersion;
  Commit(kFirstExtent);
  memcpy(file.header->magic, format::kMagic, sizeof(format::kMagic));
  return true;
}

size_t DescriptorTableIndex() { return ThreadPointer() == state.own_table_thread ? 1 : 0; }

bool UseOwnDescriptorTable() {
  // The file could not be opened again once the program has dropped a privilege or renamed it.
  constexpr int kLastStream = 2;
  const int kept = Max(file.descriptors[0], kLastStream);
  if (Syscall(SYS_close_range, kept + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0) return false;
  const bool is_kept = kept > kLastStream && IsOurs(kept);
  Syscall(SYS_close_range, 0, is_kept ? kept - 1 : kept, 0);
  // Holding on to the program's streams would keep its pipes open, but a message to descriptor 2
  // must not reach another file.
  for (int stream = 0; stream <= kLastStream; ++stream) OpenFile("/", O_PATH);
  state.own_table_thread = ThreadPointer();
  file.descriptors[1] = is_kept ? kept : -1;
  return true;
}

ChunkHeader* AllocateChunk(ChunkKind kind, size_t payload_size, Need need, uint32_t tree) {
  const uint64_t size = RoundUp(sizeof(ChunkHeader) + payload_size, format::kChunkAlignment);
  const uint64_t spare_size = file.spare == nullptr ? 0 : file.spare->size;
  ChunkHeader* chunk = spare_size >= size ? file.spare : AddExtent(size, need);
  if (chunk == nullptr) return nullptr;

  // In this order, the chunks tile the file after every store. An older extent's rest is given up,
  // so that a node's parent always comes before it.
  const uint64_t rest = chunk->size - size;
  file.spare = rest == 0 ? nullptr : MakeFreeChunk(reinterpret_cast<uintptr_t>(chunk) + size, rest);
  Publish(chunk->size, size);
  chunk->flags = format::kMustUnderstand;
  chunk->address = reinterpret_cast<uintptr_t>(chunk + 1);
  chunk->tree = tree;
  Publish(chunk->kind, kind);
  return chunk;
}

bool WriteTimelineChunk(uint32_t tree, const format::TimelineHeader& header,
                        const format::Unit* units, size_t count) {
  if (file.timeline_ended) return false;
  ChunkHeader chunk{};
  chunk.kind = ChunkKind::kTimeline;
  chunk.flags = format::kMustUnderstand;
  chunk.tree = tree;
  chunk.used = sizeof(header) + count * sizeof(*units);
  chunk.size = RoundUp(sizeof(chunk) + chunk.used, format::kChunkAlignment);
  const iovec pieces[] = {{&chunk, sizeof(chunk)},
                          {const_cast<format::TimelineHeader*>(&header), sizeof(header)},
                          {const_cast<format::Unit*>(units), count * sizeof(*units)},
                          {zeros, chunk.size - sizeof(chunk) - chunk.used}};
  Anomaly reason = Anomaly::kSizeCap;
  if (RoomFor(Need::kTimeline, &reason) >= chunk.size) {
    const int descriptor = Descriptor();
    const WriteCostMeter meter(count);
    if (Syscall(SYS_pwritev, descriptor, pieces, 4, file.length, 0) ==
        static_cast<long>(chunk.size)) {
      Commit(chunk.size);
      return true;
    }
    Syscall(SYS_ftruncate, descriptor, file.length);
    reason = Anomaly::kWriteFailed;
  }
  NoteRefusal(Need::kTimeline, reason);
  return false;
}

void FreeTimelineChunks() {
  const int descriptor = Descriptor();
  ChunkHeader chunk{};
  Hole hole;
  for (uint64_t offset = sizeof(format::FileHeader); offset < file.length; offset += chunk.size) {
    if (Syscall(SYS_pread64, descriptor, &chunk, sizeof(chunk), offset) != sizeof(chunk)) return;
    // The spare end of an extent has no address either, but nor has it flags.
    if (chunk.address == 0 && chunk.flags != 0) {
      if (hole.offset + hole.size != offset) {
        PunchHole(descriptor, hole);
        hole = {.offset = offset};
      }
      hole.size += chunk.size;
      if (chunk.kind == ChunkKind::kTimeline) hole.newly_free += chunk.size;
    } else if (chunk.kind == ChunkKind::kTimeline) {
      // A mapped chunk is used again, and must keep its space.
      chunk.kind = ChunkKind::kFree;
      WriteAllAt(descriptor, &chunk.kind, sizeof(chunk.kind), offset);
    }
  }
  PunchHole(descriptor, hole);
  file.timeline_ended = false;
}

long CopyRecordingFile(const char* path) {
  const int copy = OpenFileForCopy(path);
  if (copy < 0) return copy;
  // Every process that records holds this lock on its file.
  const bool in_use = IsOurs(copy) || Syscall(SYS_flock, copy, LOCK_EX | LOCK_NB) == -EWOULDBLOCK;
  long result = in_use ? -EBUSY : Syscall(SYS_ftruncate, copy, 0);
  if (!Failed(result)) result = CopyChunks(copy);
  CloseFile(copy);
  return result;
}

}  // namespace callspan::runtime
