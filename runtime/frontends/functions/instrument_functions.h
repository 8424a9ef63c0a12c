// SPDX-License-Identifier: Apache-2.0
// The front end for -finstrument-functions, whose hooks know a function only by its address.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_FUNCTIONS_INSTRUMENT_FUNCTIONS_H_
#define CALLSPAN_RUNTIME_FRONTENDS_FUNCTIONS_INSTRUMENT_FUNCTIONS_H_

#include "runtime/lifecycle/front_end.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

extern const FrontEnd kInstrumentFunctions;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_FUNCTIONS_INSTRUMENT_FUNCTIONS_H_
