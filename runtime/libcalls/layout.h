// SPDX-License-Identifier: Apache-2.0
// The structs of library calls as the assembly sees them. library_calls.cc checks each value.
#ifndef CALLSPAN_RUNTIME_LIBCALLS_LAYOUT_H_
#define CALLSPAN_RUNTIME_LIBCALLS_LAYOUT_H_

#define BINDING_TARGET 8
#define BINDING_SLOT 16
#define BINDING_CONTEXT 24
#define FUNCTION_ENTRY 0
#define FUNCTION_ID 8
#define ENTRY_GATE 0
#define ENTRY_TALLY 8
#define SITE_RETURN 0
#define SITE_FUNCTION 16
#define SITE_CALLER_GATE 20
#define SITE_SLOT 24
#define SITE_SHOWS_CALLER 26

#define RECENT_SITES 8192
#define TALLY_BIAS 0x4000000000000000
#define TALLIED_NODE 16
#define UNCOMMON_NODES 0xc02

#endif  // CALLSPAN_RUNTIME_LIBCALLS_LAYOUT_H_
