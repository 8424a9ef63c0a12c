// SPDX-License-Identifier: Apache-2.0
// The front end for Clang's XRay sleds, on x86-64. It patches those of the selected functions
// itself, so it needs none of XRay's runtime and works in shared libraries too.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_XRAY_XRAY_H_
#define CALLSPAN_RUNTIME_FRONTENDS_XRAY_XRAY_H_

#include "runtime/lifecycle/front_end.h"

namespace callspan::runtime {

extern const FrontEnd kXray;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_XRAY_XRAY_H_
