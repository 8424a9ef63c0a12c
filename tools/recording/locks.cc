// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/locks.h"

#include "tools/recording/dense_frames.h"

namespace callspan {

std::vector<format::Lock> ReadLockEntries(const ProcessReader& reader) {
  std::vector<format::Lock> locks;
  ReadEntries<format::Lock>(reader, reader.index().Chunks(format::ChunkKind::kLocks),
                            [&](const format::Lock& lock) {
                              if (static_cast<uint32_t>(lock.kind) < format::kLockKindCount)
                                locks.push_back(lock);
                            });
  return locks;
}

std::vector<format::LockPath> ReadLockPaths(const ProcessReader& reader) {
  std::vector<format::LockPath> paths;
  ReadEntries<format::LockPath>(reader, reader.index().Chunks(format::ChunkKind::kLockPaths),
                                [&](const format::LockPath& path) {
                                  if (path.role <= format::LockRole::kHolder) paths.push_back(path);
                                });
  return paths;
}

}  // namespace callspan
