// SPDX-License-Identifier: Apache-2.0
// The data by which a coroutine names itself to the runtime.
#ifndef CALLSPAN_PLUGIN_POLICY_COROUTINE_SITE_H_
#define CALLSPAN_PLUGIN_POLICY_COROUTINE_SITE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/abi/probes.h"

namespace callspan::policy {

// An abi::CoroutineSite and its strings, but for the last NUL.
inline std::string CoroutineSiteBytes(std::string_view symbol, std::string_view file,
                                      uint32_t line) {
  const abi::CoroutineSite site = {.id = 0, .line = line};
  return std::string(reinterpret_cast<const char*>(&site), sizeof(site))
      .append(symbol)
      .append(1, '\0')
      .append(file);
}

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_COROUTINE_SITE_H_
