// SPDX-License-Identifier: Apache-2.0
// The front end for the probes of the compiler plugins.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_PASS_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_PASS_H_

#include "runtime/lifecycle/front_end.h"

namespace callspan::runtime {

extern const FrontEnd kPass;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_PASS_H_
