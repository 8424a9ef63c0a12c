// SPDX-License-Identifier: Apache-2.0
// The SIGBUS that a thread gets when it touches a page that the recording's file no longer has.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_BUS_ERRORS_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_BUS_ERRORS_H_

namespace callspan::runtime {

// Lets the program survive it, unless the program has set an action of its own. Any other SIGBUS
// still ends the program.
void CatchBusErrors();

// Undoes that, for a process that maps no recording any more.
void ReleaseBusErrors();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_BUS_ERRORS_H_
