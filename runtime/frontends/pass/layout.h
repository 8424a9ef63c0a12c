// SPDX-License-Identifier: Apache-2.0
// The runtime's structs as the assembly sees them. pass.cc checks each value.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_LAYOUT_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_LAYOUT_H_

#define NODE_GATE 0
#define NODE_CALLS 8
#define NODE_SELF 16
#define NODE_PARENT 24
#define NODE_FRAME 32
#define NODE_FLAGS 60
#define NODE_SLOTS 64

#define LOCAL_CURSOR 0
#define LOCAL_LAST 16
#define LOCAL_POLL 24
#define LOCAL_EVENTS 32
#define LOCAL_EVENTS_SIZE 40

#define LIVE_GAP 0
#define LIVE_LIMIT 8

#define SLOT_MASK 15
#define TAG_TIMED 1
#define EXIT_BIT 0x8000

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_LAYOUT_H_
