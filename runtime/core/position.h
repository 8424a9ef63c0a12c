// SPDX-License-Identifier: Apache-2.0
// Moving a thread's cursor by any distance, with the timeline and sessions kept in step. For the
// owning thread, with signals blocked, after its time has been charged.
#ifndef CALLSPAN_RUNTIME_CORE_POSITION_H_
#define CALLSPAN_RUNTIME_CORE_POSITION_H_

#include <stdint.h>

#include "runtime/format/timeline.h"
#include "runtime/functions/gate.h"
#include "runtime/tree/call_tree.h"

namespace callspan::runtime {

struct Thread;

// Puts the nodes from `node` up to, but without, `ancestor` in the tree's path.
bool CollectPath(CallTree& tree, const Node* node, const Node* ancestor);

// Counts a call of the cursor's child, and moves there.
void OpenCall(Thread& thread, Node* child, uint64_t frame);

// Moves to the cursor's child, for a call that began earlier or elsewhere.
void ResumeCall(Thread& thread, Node* child, uint64_t frame);

// For a span or a part that is about to end. The calls that are open under it end with it, but have
// yet to return.
void MarkCut(Thread& thread, const Node* span);

// Ends the call at the cursor by its return.
void CloseCall(Thread& thread);

// Ends the calls below `ancestor`.
void CloseCallsUnder(Thread& thread, Node* ancestor, format::UnwindReason reason);

// Makes the cursor `target`, or its like in this thread's tree: ends the calls that are not on its
// path, and resumes those that are. Returns false if there was no room for all of them.
bool MoveCursor(Thread& thread, Node* target, format::UnwindReason reason);

// Ends the calls that a new one at `frame` shows to have been left by longjmp or the like.
void CloseAbandonedCalls(Thread& thread, uint64_t frame);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_POSITION_H_
