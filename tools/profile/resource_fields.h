// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_PROFILE_RESOURCE_FIELDS_H_
#define CALLSPAN_TOOLS_PROFILE_RESOURCE_FIELDS_H_

#include <cstdint>

#include "runtime/format/process.h"

namespace callspan {

// The figures of resource use, under their names in JSON and in tables.
struct ResourceField {
  const char* name;
  uint64_t format::ResourceUse::* value;
  bool of_threads = true;
};

inline constexpr ResourceField kResourceFields[] = {
    {"user_ns", &format::ResourceUse::user_ns},
    {"system_ns", &format::ResourceUse::system_ns},
    {"minor_faults", &format::ResourceUse::minor_faults},
    {"major_faults", &format::ResourceUse::major_faults},
    {"read_bytes", &format::ResourceUse::read_bytes},
    {"written_bytes", &format::ResourceUse::written_bytes},
    {"voluntary_switches", &format::ResourceUse::voluntary_switches},
    {"forced_switches", &format::ResourceUse::forced_switches},
    {"resident_bytes", &format::ResourceUse::resident_bytes, false},
    {"peak_resident_bytes", &format::ResourceUse::peak_resident_bytes, false},
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_RESOURCE_FIELDS_H_
