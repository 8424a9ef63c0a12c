// SPDX-License-Identifier: Apache-2.0
// One call path of one thread. The probes update nodes in the mapped file, so a node holds the
// runtime's own bookkeeping too. A parent always comes before its children in the file.
#ifndef CALLSPAN_RUNTIME_FORMAT_NODE_H_
#define CALLSPAN_RUNTIME_FORMAT_NODE_H_

#include <stdint.h>

namespace callspan::format {

enum NodeFlags : uint16_t {
  // Counted but not timed. A path may have a timed node and a counted one, which readers add up.
  // The self times of a timed node and of the counted nodes that hang from it form one pool, to
  // be shared out by samples.
  kNodeCounted = 1,
  // Matched by EXCLUDE_SUBTREE: not shown, and its time is self time of its parent.
  kNodeHidden = 2,
  // Part of the overflow of a full tree: a child of the root that stands for a caller and has no
  // calls, or a child of that, which holds all calls of one callee by that caller.
  kNodeFolded = 4,
  // A statement. Its children are the calls that it makes; it is never on the timeline.
  kNodeLine = 8,
  // With kNodeCounted: a tallied function that was found on the stack of its child. Its calls are
  // not here but among the thread's tallies.
  kNodeTallied = 16,
  // Flags from 0x100 are the runtime's own.
};

inline constexpr uint32_t kNodeSlots = 12;
inline constexpr uint64_t kFrameClosed = ~uint64_t{0};

struct Node {
  uint32_t gate;      // Runtime only.
  uint32_t function;  // FunctionRecord::id; zero in the root, whose time belongs to no function.
  uint64_t calls;     // May be zero in a frame that began elsewhere (fork, fiber).
  uint64_t self_ticks;
  uint64_t parent;        // The parent's address; zero in the root.
  uint64_t frame;         // kFrameClosed unless a call is open here.
  uint64_t wait_ns;       // The part of self time spent off the CPU.
  uint64_t preempted_ns;  // The part of wait_ns in which the thread could have run.
  uint32_t depth;
  uint16_t flags;
  uint16_t event_code;        // Runtime only.
  int32_t slots[kNodeSlots];  // Runtime only: recent children, as distances in 8-byte steps.
  // Runtime only: the parent's frame less this one's has been seen from `frame_distance` to
  // `frame_distance + frame_range`, with no recorded call between the two.
  uint64_t frame_distance;
  uint32_t frame_range;
  uint32_t timeline_depth;  // Frames of this path that the timeline shows.
};
static_assert(sizeof(Node) == 128);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_NODE_H_
