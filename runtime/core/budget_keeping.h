// SPDX-License-Identifier: Apache-2.0
// Tells the Budget what calls cost, and changes the gates as it decides.
#ifndef CALLSPAN_RUNTIME_CORE_BUDGET_KEEPING_H_
#define CALLSPAN_RUNTIME_CORE_BUDGET_KEEPING_H_

#include <stdint.h>

#include "runtime/core/recording.h"

namespace callspan::runtime {

// For the timed call that has used up the thread's credit. It stands for all that used the credit,
// so each function is charged by its share of them. `node` is null for a call that got none.
void ReviewCall(uint32_t gate, const Node* node);

// One unit of credit is the cost of a timed call.
inline void UseCredit(uint32_t gate, const Node* node, int32_t units = 1) {
  if ((local.credit -= units) < 0) [[unlikely]]
    ReviewCall(gate, node);
}

// For a call that took a slow path.
void ChargeSlowCall(uint32_t gate, uint64_t ns);

// A long stretch without events shows that the node's function is worth timing, whatever its other
// calls have cost.
void CreditLongCall(const Node* node, uint64_t ns);

// Times again the functions that have cooled, if a look at them is due.
void ReconsiderDemotions() CALLSPAN_LOCKED;

// Whether the function of an open call has come to be tallied, so that its exit may pass unseen.
bool HasLostItsExit(const Node* node);

// So that they do not show as open in the file, however long the thread makes only tallied calls.
void MarkLostCallsClosed();

// The node whose time it is while the cursor is at `node`.
Node* PoolOf(Node* node);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_BUDGET_KEEPING_H_
