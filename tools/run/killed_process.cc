// SPDX-License-Identifier: Apache-2.0
#include "tools/run/killed_process.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "runtime/format/node.h"
#include "runtime/format/records.h"
#include "tools/base/arithmetic.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/clock.h"
#include "tools/recording/nodes.h"
#include "tools/recording/records.h"

namespace callspan {
namespace {

// Anything shorter is the time that dying takes.
constexpr uint64_t kShortestSilenceNs = 20'000'000;

struct Silence {
  uint32_t tree = 0;
  uint64_t ticks = 0;
  format::Node node = {};  // The innermost open call,
  uint64_t offset = 0;     // and where it is in the file.
};

uint64_t OffsetOfNode(const ProcessIndex& process, uint32_t tree, uint64_t number) {
  uint64_t place = number * sizeof(format::Node);
  for (const Chunk& chunk : process.Chunks(format::ChunkKind::kNodes, tree)) {
    if (place < chunk.used) return chunk.offset + place;
    place -= chunk.used;
  }
  return 0;
}

// Samples go on to the end by themselves.
bool CanBeCharged(const format::Process& header, const Clock& clock) {
  return (header.flags & format::kExited) == 0 && clock.calibrated() &&
         (header.sample_interval_ns == 0 || header.budget_ppm != 0) &&
         header.control.actual == format::Activity::kRecording;
}

absl::Status Write(const ProcessIndex& process, const format::Process& header,
                   const std::vector<Silence>& silences,
                   const std::vector<format::QuietTimeRecord>& records) {
  const int file = open(process.path.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
  if (file < 0) return SystemError("write", process.path);
  const absl::Cleanup closer = [&] { close(file); };
  const auto put = [&](const void* data, size_t size, uint64_t offset) {
    return pwrite(file, data, size, static_cast<off_t>(offset)) == static_cast<ssize_t>(size);
  };
  format::ChunkHeader chunk = {};
  chunk.kind = format::ChunkKind::kRecords;
  chunk.used = records.size() * sizeof(records[0]);
  chunk.size = sizeof(chunk) + (chunk.used / format::kChunkAlignment + 1) * format::kChunkAlignment;
  const uint64_t length = process.file_length + chunk.size;
  bool written = ftruncate(file, static_cast<off_t>(length)) == 0 &&
                 put(&chunk, sizeof(chunk), process.file_length) &&
                 put(records.data(), chunk.used, process.file_length + sizeof(chunk)) &&
                 put(&length, sizeof(length), offsetof(format::FileHeader, length)) &&
                 put(&header, sizeof(header), sizeof(format::FileHeader) + sizeof(chunk));
  for (const Silence& silence : silences) {
    written = written && put(&silence.node, sizeof(silence.node), silence.offset);
  }
  return written ? absl::OkStatus() : SystemError("write", process.path);
}

}  // namespace

absl::Status ChargeUntilDeath(const ProcessIndex& process, const Death& death) {
  format::Process header = process.header;
  const Clock clock(header, header.start_realtime_ns);
  if (!CanBeCharged(header, clock)) return absl::OkStatus();
  format::ClockReading& end = header.clocks[header.latest_clock % 2];
  const uint64_t lived_ns = death.realtime_ns
                                ? Excess(*death.realtime_ns, header.start_realtime_ns)
                                : Excess(death.monotonic_ns, header.start.monotonic_ns);
  const uint64_t known_ns = end.monotonic_ns - header.start.monotonic_ns;
  if (lived_ns <= known_ns) return absl::OkStatus();
  end = {header.start.ticks + Prorated(lived_ns, end.ticks - header.start.ticks, known_ns),
         header.start.monotonic_ns + lived_ns};

  Warnings warnings;
  ASSIGN_OR_RETURN(const ProcessReader reader, ProcessReader::Open(process, warnings));
  std::vector<Silence> silences;
  uint64_t spare_cpu_ns = death.cpu_ns;
  uint64_t silent_ns = 0;
  for (const auto& [tree, thread] : ReadRecords(reader).threads) {
    const TreeSums sums = SumTree(reader, tree);
    spare_cpu_ns = Excess(spare_cpu_ns, Excess(clock.DurationNs(sums.ticks), sums.wait_ns));
    // A pause may have come before the thread began, so this is the least that it was silent.
    const uint64_t ticks = Excess(end.ticks, thread.start_ticks + sums.ticks + header.paused_ticks);
    const uint64_t ns = clock.DurationNs(ticks);
    if (thread.flags != 0 || sums.innermost_open.depth == 0 || ns < kShortestSilenceNs) continue;
    silences.push_back(
        {tree, ticks, sums.innermost_open, OffsetOfNode(process, tree, sums.innermost_number)});
    silent_ns += ns;
  }
  if (silences.empty() || !warnings.all().empty()) return absl::OkStatus();

  std::vector<format::QuietTimeRecord> records;
  for (Silence& silence : silences) {
    const uint64_t ns = clock.DurationNs(silence.ticks);
    const uint64_t wait_ns = Excess(ns, Prorated(spare_cpu_ns, ns, silent_ns));
    silence.node.self_ticks += silence.ticks;
    silence.node.wait_ns += wait_ns;
    records.push_back({{format::QuietTimeRecord::kKind, sizeof(format::QuietTimeRecord)},
                       silence.tree,
                       0,
                       silence.ticks,
                       wait_ns});
  }
  return Write(process, header, silences, records);
}

}  // namespace callspan
