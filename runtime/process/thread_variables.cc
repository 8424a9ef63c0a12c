// SPDX-License-Identifier: Apache-2.0
#include "runtime/process/thread_variables.h"

namespace callspan::runtime {

constinit __thread ThreadVariables local = {};

}  // namespace callspan::runtime
