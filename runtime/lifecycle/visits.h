// SPDX-License-Identifier: Apache-2.0
// The recordings that `callspan attach` asks for: see runtime/abi/mailbox.h. Unlike others, a visit
// begins inside a hook, ends while the process goes on, and may be followed by another.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_VISITS_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_VISITS_H_

namespace callspan::runtime {

// For a hook whose gate names no function. Begins or ends a visit, or closes the gates.
void AnswerKnock();

// For a program that is about to record by itself. Ends any visit, and admits no more. The caller
// must not hold the lock.
void RefuseVisits();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_VISITS_H_
