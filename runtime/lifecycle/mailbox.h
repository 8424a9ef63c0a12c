// SPDX-License-Identifier: Apache-2.0
// The process's end of runtime/abi/mailbox.h.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_MAILBOX_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_MAILBOX_H_

#include <stdint.h>

#include "runtime/abi/mailbox.h"
#include "runtime/modules/module_list.h"

namespace callspan::runtime {

[[gnu::visibility("hidden")]] extern constinit abi::Mailbox mailbox asm("callspan_mailbox");

void OpenMailbox(abi::MailboxState first_state) CALLSPAN_LOCKED;

// Tells the command where a module's gates are. Unlisting waits until it has let go of them.
void ListRecords(Module& module) CALLSPAN_LOCKED;
void UnlistRecords(Module& module) CALLSPAN_LOCKED;

// The record whose gate was that knock; null if the knock does not tell.
const abi::ProbeRecord* KnockedRecord(uint64_t gate);

// The visit that is wanted now; zero for none.
uint64_t WantedVisit();
uint64_t LeaseEndNs();

// Whether a visit is wanted that has had no answer.
bool IsRequestWaiting();
bool IsKnocking();

// Sets the state, and then waits until the command writes no gate or setting.
void ClaimMailbox(abi::MailboxState claim) CALLSPAN_LOCKED;

// The command's settings, in the form of an environment. The mailbox must be claimed.
char* const* PostedSettings() CALLSPAN_LOCKED;

// Closes the gates of all modules.
void CloseGates() CALLSPAN_LOCKED;
// Knocks on them again, if closing them has undone the knocks of a command that still waits.
void RepeatKnocks() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_MAILBOX_H_
