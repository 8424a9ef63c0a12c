// SPDX-License-Identifier: Apache-2.0
#include "runtime/process/process_state.h"

namespace callspan::runtime {

constinit LiveState live = {};
constinit ProcessState state;

}  // namespace callspan::runtime
