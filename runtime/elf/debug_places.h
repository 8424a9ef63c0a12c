// SPDX-License-Identifier: Apache-2.0
// Where debuggers look for a module's separate debug file. The runtime and the tools both search
// by this, so it needs no library.
#ifndef CALLSPAN_RUNTIME_ELF_DEBUG_PLACES_H_
#define CALLSPAN_RUNTIME_ELF_DEBUG_PLACES_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::runtime {

inline constexpr char kSystemDebugRoot[] = "/usr/lib/debug";

// The file that .gnu_debuglink names is at `root`, the module's directory, `folder`, and that name.
struct DebugLinkPlace {
  const char* root;
  const char* folder;
};
inline constexpr DebugLinkPlace kDebugLinkPlaces[] = {
    {"", ""}, {"", ".debug/"}, {kSystemDebugRoot, ""}};

// Passes the path of the system's debug file for a build id to `add`, in pieces of text.
template <typename Add>
void SpellBuildIdPath(const uint8_t* build_id, size_t size, Add add) {
  constexpr char kDigits[] = "0123456789abcdef";
  add(kSystemDebugRoot);
  add("/.build-id/");
  for (size_t i = 0; i < size; ++i) {
    const char piece[] = {kDigits[build_id[i] >> 4], kDigits[build_id[i] & 15], i == 0 ? '/' : '\0',
                          '\0'};
    add(piece);
  }
  add(".debug");
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ELF_DEBUG_PLACES_H_
