// SPDX-License-Identifier: Apache-2.0
// The places that call library functions, each with the thunk that return_thunks.h describes.
#ifndef CALLSPAN_RUNTIME_LIBCALLS_RETURN_SITES_H_
#define CALLSPAN_RUNTIME_LIBCALLS_RETURN_SITES_H_

#include <stdint.h>

#include "runtime/libcalls/library_functions.h"
#include "runtime/unwind/return_thunks.h"

namespace callspan::runtime {

// Where thunks go once their function has returned, with their site in r11 or x16.
void SetThunkExit(void (*exit)());

// Settles the function at its first call. Null if no thunk can be had.
ReturnSite* SiteFor(LibraryFunction& function, uintptr_t return_address);

inline uintptr_t ThunkOf(const ReturnSite& site) {
  return reinterpret_cast<uintptr_t>(&site) - THUNK_AREA_SIZE;
}

// Lets the assembly find the site by itself.
void NoteRecentSite(ReturnSite& site);

// Other code may come to lie where a library was.
void ForgetCallersInLibraries() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIBCALLS_RETURN_SITES_H_
