// SPDX-License-Identifier: Apache-2.0
// The runtime's structs as the assembly sees them. hooks.cc checks each value.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_LAYOUT_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_LAYOUT_H_

#define NODE_GATE 0
#define NODE_CALLS 8
#define NODE_SELF 16
#define NODE_PARENT 24
#define NODE_FRAME 32
#define NODE_DEPTH 56
#define NODE_FLAGS 60
#define NODE_SLOTS 64
#define NODE_DISTANCE 112
#define NODE_RANGE 120
#define LOCAL_CURSOR 0
#define LOCAL_ADMITTED 8
#define LOCAL_EPOCH 12
#define LOCAL_LAST 16
#define LOCAL_POLL 24
#define LOCAL_EVENTS 32
#define LOCAL_EVENTS_SIZE 40
#define LOCAL_CREDIT 44
#define LOCAL_SKIPPED 64
#define LOCAL_TALLIES 72
#define LIVE_GAP 0
#define LIVE_LIMIT 8
#define LIVE_EPOCH 12
#define LIVE_SKIPPED 16

#define SLOT_MASK 15
#define GATE_ID_SHIFT 4
#define GATE_ID_MASK 0x7fffff
#define GATE_TIMED 0x10000000
#define SPECIAL_NODES 0x4c02
#define TAIL_CALL_DEPTH 128
#define EXIT_BIT 0x8000

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_LAYOUT_H_
