// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/process_reader.h"

#include <zstd.h>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"

namespace callspan {

absl::StatusOr<ProcessReader> ProcessReader::Open(const ProcessIndex& index, Warnings& warnings) {
  ASSIGN_OR_RETURN(InputFile file, InputFile::Open(index.path));
  if (file.inode() != index.inode) {
    return Error(index.path, " was replaced while it was being read: try again");
  }
  return ProcessReader(std::move(file), index, warnings);
}

absl::string_view ProcessReader::Read(const Chunk& chunk, std::vector<char>& buffer) const {
  if (buffer.size() < chunk.used) buffer.resize(chunk.used);
  if (chunk.compressed_size != 0
          ? Decompress(chunk, buffer.data())
          : file_.Read(chunk.offset, buffer.data(), chunk.used) == chunk.used) {
    return {buffer.data(), chunk.used};
  }
  warnings_.AddDamage(index_.path,
                      absl::StrCat("the data at byte ", chunk.offset, " is unreadable"));
  return {};
}

absl::string_view ProcessReader::ReadLatest(Chunk& chunk, std::vector<char>& buffer) const {
  if (!index_.running || chunk.address == 0 || chunk.compressed_size != 0) {
    return Read(chunk, buffer);
  }
  struct Start {
    format::ChunkHeader header;
    format::TimelineHeader timeline;
  };
  const auto read_start = [&] {
    Start start = {};
    file_.Read(chunk.offset - sizeof(start.header), &start, sizeof(start));
    return start;
  };
  constexpr int kTries = 4;
  for (int i = 0; i < kTries; ++i) {
    const Start before = read_start();
    if (before.header.kind != format::ChunkKind::kTimeline || before.header.used == 0 ||
        before.header.used > index_.file_length - chunk.offset) {
      continue;
    }
    chunk.tree = before.header.tree;
    chunk.used = before.header.used;
    chunk.timeline = before.timeline;
    const absl::string_view payload = Read(chunk, buffer);
    const Start after = read_start();
    if (std::memcmp(&before, &after, sizeof(before)) == 0) return payload;
  }
  return {};
}

bool ProcessReader::Decompress(const Chunk& chunk, char* out) const {
  std::vector<char> frame(chunk.compressed_size);
  const size_t size = file_.Read(chunk.offset, frame.data(), frame.size());
  return ZSTD_decompress(out, chunk.used, frame.data(), size) == chunk.used;
}

void ProcessReader::NoteDamage(const std::string& problem) const {
  if (!index_.running) warnings_.AddDamage(index_.path, problem);
}

}  // namespace callspan
