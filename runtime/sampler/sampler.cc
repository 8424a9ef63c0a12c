// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sampler.h"

namespace callspan::runtime {

void StartSampler() {}
void SampleThisThread() {}
void FlushSamples() {}
void DropSamples() {}

}  // namespace callspan::runtime
