// SPDX-License-Identifier: Apache-2.0
// The sessions that CALLSPAN_KEEP keeps. They are stored in small blocks of one size, so the space
// of one that is displaced fits any other. Unless it says otherwise, all of it needs the process's
// lock.
#ifndef CALLSPAN_RUNTIME_CORE_KEPT_SESSIONS_H_
#define CALLSPAN_RUNTIME_CORE_KEPT_SESSIONS_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/format/timeline.h"

namespace callspan::runtime {

struct SessionBlock;

// For a new file.
void ForgetKeptSessions();
// For a dropped recording: frees every block.
void DropKeptSessions();

// Needs no lock, and may answer yes in error.
bool MayKeepSession(uint64_t wall_ns);

// Whether to keep it. If so, and the set is full, frees the quickest kept session.
bool MakeRoomForSession(uint64_t wall_ns);
void KeepSession(uint64_t wall_ns, SessionBlock* blocks);
void FreeSessionBlocks(SessionBlock* blocks);

// Adds blocks to the list, and leaves in `header` what the next chunk needs.
bool StoreSessionPart(uint32_t tree, format::TimelineHeader* header, const format::Unit* units,
                      size_t count, SessionBlock** blocks);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_KEPT_SESSIONS_H_
