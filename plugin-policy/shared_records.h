// SPDX-License-Identifier: Apache-2.0
// The symbols of the records that several objects may hold, of which the linker keeps one. Objects
// from both compilers may meet in one link.
#ifndef CALLSPAN_PLUGIN_POLICY_SHARED_RECORDS_H_
#define CALLSPAN_PLUGIN_POLICY_SHARED_RECORDS_H_

#include <functional>
#include <string>
#include <string_view>

#include "runtime/abi/probes.h"

namespace callspan::policy {

inline std::string SharedRecordName(std::string_view function) {
  return "__callspan_record" + std::to_string(abi::kProbeVersion) + "." + std::string(function);
}

// Objects whose probes disagree on the signature must not share one.
inline std::string SharedValuesName(std::string_view function, std::string_view signature) {
  return "__callspan_values" + std::to_string(abi::kProbeVersion) + "." +
         std::to_string(std::hash<std::string_view>()(signature)) + "." + std::string(function);
}

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_SHARED_RECORDS_H_
