// SPDX-License-Identifier: Apache-2.0
#include "runtime/file/recording_file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/falloc.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/uio.h>

#include "runtime/file/output_path.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

using format::Anomaly;
using format::ChunkHeader;
using format::ChunkKind;

constexpr uint64_t kFirstExtent = 16 << 10;
constexpr uint64_t kLargestExtent = 2 << 20;
constexpr uint64_t kRetryNs = 100 * kNsPerMs;

char zeros[64 << 10];
constinit RecordingFile* latest_file = nullptr;

void MakeFreeChunk(uintptr_t address, uint64_t size) {
  auto* chunk = reinterpret_cast<ChunkHeader*>(address);
  chunk->kind = ChunkKind::kFree;
  chunk->size = size;
}

// As if `callspan control` had asked for it.
void RequestPause(const void* /*source*/, ChunkHeader* chunk) {
  PayloadOf<format::Process>(chunk)->control = {
      format::Activity::kPaused,
      IsRecording() ? format::Activity::kRecording : format::Activity::kPaused, 0};
}

// Btrfs otherwise needs new space each time that a page is written again, and raises SIGBUS if it
// has none. The flag can be set only while the file is empty.
void ForbidCopyOnWrite(int descriptor) {
  struct statfs disk{};
  Syscall(SYS_fstatfs, descriptor, &disk);
  if (disk.f_type != BTRFS_SUPER_MAGIC) return;
  const int flags = FS_NOCOW_FL;
  Syscall(SYS_ioctl, descriptor, FS_IOC_SETFLAGS, &flags);
}

}  // namespace

// The bytes that may still be appended, and what to say when they run out. Passing the system's
// limit would raise SIGXFSZ.
uint64_t RecordingFile::RoomFor(Need need, Anomaly* reason) const {
  const uint64_t system_limit = Excess(SoftLimit(RLIMIT_FSIZE), freed_);
  const uint64_t limit = Min(state.options.max_size, system_limit);
  *reason = limit == system_limit ? Anomaly::kWriteFailed : Anomaly::kSizeCap;
  const uint64_t reserve = Max(limit / 8, Min<uint64_t>(limit / 2, 256 << 10));
  const uint64_t kept = need == Need::kTimeline ? reserve : need == Need::kPaths ? reserve / 3 : 0;
  return Excess(limit - kept, length_ - freed_) & ~(format::kChunkAlignment - 1);
}

void RecordingFile::NoteRefusal(Need need, Anomaly reason) {
  if (need == Need::kTimeline) timeline_ended_ = true;
  if (need == Need::kTimeline || reason == Anomaly::kWriteFailed) NoteAnomaly(reason);
}

// A write at the end of an emptied file brings its pages back as zeros, which raise no SIGBUS. So
// the header is read before and after each.
bool RecordingFile::IsIntact() {
  if (header_ != nullptr && LoadShared(header_->version) != format::kVersion) Abandon();
  return !LoadShared(abandoned_);
}

void RecordingFile::CutBack(int descriptor) {
  if (IsIntact()) Syscall(SYS_ftruncate, descriptor, length_);
}

bool RecordingFile::Commit(uint64_t size) {
  if (!IsIntact()) return false;
  length_ += size;
  Publish(header_->length, length_);
  return true;
}

// Maps `size` new bytes at the end of the file. They are not committed.
long RecordingFile::MapAtEnd(uint64_t size) {
  // A program that limits its address space needs it for itself.
  if (mapped_ + size > SoftLimit(RLIMIT_AS) / 8 || !pages_.Reserve()) return -ENOMEM;
  if (!IsIntact()) return -EIO;
  const int descriptor = descriptor_.Get();
  long result = descriptor;
  for (uint64_t done = 0; done < size && !Failed(result); done += sizeof(zeros)) {
    result = WriteAllAt(descriptor, zeros, Min(size - done, sizeof(zeros)), length_ + done);
  }
  const uint64_t skipped = length_ % kMaxPageSize;
  if (!Failed(result)) {
    result = Syscall(SYS_mmap, nullptr, skipped + size, PROT_READ | PROT_WRITE, MAP_SHARED,
                     descriptor, length_ - skipped);
  }
  if (Failed(result)) {
    CutBack(descriptor);
    return result;
  }
  mapped_ += size;
  pages_.AddExtent(result, skipped + size);
  return result + static_cast<long>(skipped);
}

// Makes a new extent of at least `size` bytes the spare space.
bool RecordingFile::AddExtent(uint64_t size, Need need) {
  // Every call on a new path asks again, and a full disk is slow to refuse.
  if (size >= refused_size_ && MonotonicNs() < retry_ns_) {
    NoteRefusal(need, Anomaly::kWriteFailed);
    return false;
  }
  Anomaly reason = Anomaly::kSizeCap;
  const uint64_t room = RoomFor(need, &reason);
  const uint64_t usual = RoundUp(Min(Max(mapped_ / 8, kFirstExtent), kLargestExtent), 4096);
  if (room >= size) {
    for (const uint64_t extent :
         {size + Min(usual, (room - size) / 4 & ~(format::kChunkAlignment - 1)), size}) {
      const long address = MapAtEnd(extent);
      if (Failed(address)) continue;
      spare_ = {static_cast<uintptr_t>(address), extent};
      MakeFreeChunk(address, extent);
      return Commit(extent);
    }
    reason = Anomaly::kWriteFailed;
    refused_size_ = size;
    retry_ns_ = MonotonicNs() + kRetryNs;
  }
  NoteRefusal(need, reason);
  return false;
}

// Makes the hole one chunk: each header would keep a block of the disk, and be read by every later
// drop.
void RecordingFile::PunchHole(int descriptor, const Hole& hole) {
  if (hole.newly_free == 0) return;
  ChunkHeader chunk{};
  chunk.kind = ChunkKind::kFree;
  chunk.flags = format::kMustUnderstand;
  chunk.size = hole.size;
  if (WriteAllAt(descriptor, &chunk, sizeof(chunk), hole.offset) == 0 &&
      Syscall(SYS_fallocate, descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              hole.offset + sizeof(chunk), hole.size - sizeof(chunk)) == 0) {
    freed_ += hole.newly_free;
  }
}

bool RecordingFile::Create(const format::Process& process) {
  const int descriptor = CreateOutputFile(process);
  if (descriptor < 0) return false;
  ForbidCopyOnWrite(descriptor);
  descriptor_.Adopt(descriptor);

  const long address = SoftLimit(RLIMIT_FSIZE) < kFirstExtent ? -EFBIG : MapAtEnd(kFirstExtent);
  if (Failed(address)) {
    Say({"cannot write ", OutputPath(), ": ", ErrorText(address),
         ". Set CALLSPAN_OUT to a file with room, on a file system that can map files. ",
         "The program runs unrecorded."});
    Syscall(SYS_unlinkat, AT_FDCWD, OutputPath(), 0);
    descriptor_.Close();
    return false;
  }
  older_ = latest_file;
  Publish(latest_file, this);
  header_ = reinterpret_cast<format::FileHeader*>(address);
  spare_ = {address + sizeof(*header_), kFirstExtent - sizeof(*header_)};
  ChunkHeader* chunk =
      AllocateChunk(ChunkKind::kProcess, sizeof(process), Need::kTotals, 0, {RequestPause});
  process_ = PayloadOf<format::Process>(chunk);
  *process_ = process;
  chunk->used = sizeof(process);
  header_->version = format::kVersion;
  Commit(kFirstExtent);
  memcpy(header_->magic, format::kMagic, sizeof(format::kMagic));
  return true;
}

ChunkHeader* RecordingFile::AllocateChunk(ChunkKind kind, size_t payload_size, Need need,
                                          uint32_t tree, Refill refill) {
  const uint64_t size = RoundUp(sizeof(ChunkHeader) + payload_size, format::kChunkAlignment);
  if (abandoned_ || !pages_.Reserve() || (spare_.size < size && !AddExtent(size, need)))
    return nullptr;
  auto* chunk = reinterpret_cast<ChunkHeader*>(spare_.address);
  pages_.AddChunk(chunk, size, refill);

  // In this order, the chunks tile the file after every store. An older extent's rest is given up,
  // so that a node's parent always comes before it.
  spare_ = {spare_.address + size, spare_.size - size};
  if (spare_.size != 0) MakeFreeChunk(spare_.address, spare_.size);
  Publish(chunk->size, size);
  chunk->flags = format::kMustUnderstand;
  chunk->address = reinterpret_cast<uintptr_t>(chunk + 1);
  chunk->tree = tree;
  Publish(chunk->kind, kind);
  return chunk;
}

bool RecordingFile::WriteTimelineChunk(uint32_t tree, const format::TimelineHeader& header,
                                       const format::Unit* units, size_t count) {
  if (timeline_ended_ || !IsIntact()) return false;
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
    const int descriptor = descriptor_.Get();
    if (Syscall(SYS_pwritev, descriptor, pieces, 4, length_, 0) == static_cast<long>(chunk.size))
      return Commit(chunk.size);
    CutBack(descriptor);
    reason = Anomaly::kWriteFailed;
  }
  NoteRefusal(Need::kTimeline, reason);
  return false;
}

void RecordingFile::FreeTimelineChunks() {
  const int descriptor = descriptor_.Get();
  ChunkHeader chunk{};
  Hole hole;
  for (uint64_t offset = sizeof(format::FileHeader); offset < length_; offset += chunk.size) {
    if (Syscall(SYS_pread64, descriptor, &chunk, sizeof(chunk), offset) != sizeof(chunk)) return;
    // A chunk that was written, not mapped, has no address. The flags tell it from the spare end
    // of a mapped extent, which has none either.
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
  timeline_ended_ = false;
  retry_ns_ = 0;
}

void RecordingFile::NoteAnomaly(Anomaly anomaly, uint64_t count) {
  if (count == 0 || LoadShared(abandoned_)) return;
  const auto index = static_cast<uint32_t>(anomaly);
  const uint64_t before = __atomic_fetch_add(&process_->anomalies[index], count, __ATOMIC_RELAXED);
  if (before != 0 || format::kAnomalies[index].severity != format::Severity::kLoss) return;
  __atomic_fetch_or(&unsaid_anomalies_, 1U << index, __ATOMIC_RELAXED);
  SayAnomalies();
}

void RecordingFile::SayAnomalies() {
  if (LoadShared(unsaid_anomalies_) == 0 || descriptor_.table_index() != 0) return;
  uint32_t unsaid = __atomic_exchange_n(&unsaid_anomalies_, 0, __ATOMIC_RELAXED);
  for (; unsaid != 0; unsaid &= unsaid - 1)
    Say({format::kAnomalies[__builtin_ctz(unsaid)].message});
}

RecordingFile* RecordingFile::MappedAt(uintptr_t address) {
  RecordingFile* file = LoadShared(latest_file);
  while (file != nullptr && !file->pages_.Contains(address)) file = file->older_;
  return file;
}

bool RecordingFile::LetGo() {
  if (!pages_.Replace()) return false;
  Publish(abandoned_, true);
  descriptor_.Forget();
  return true;
}

bool RecordingFile::Abandon() {
  const bool is_news = !abandoned_;
  if (!LetGo()) return false;
  if (is_news && this == latest_file && live.owns_state) {
    Say({OutputPath(), " was emptied, or its disk has failed or has no room to change it. ",
         "The program goes on unrecorded."});
  }
  return true;
}

}  // namespace callspan::runtime
