// SPDX-License-Identifier: Apache-2.0
#include <cpuid.h>
#include <stdint.h>

#include "runtime/os/vector_keeper.h"

namespace callspan::runtime {
namespace {

// SSE, AVX and the three parts of AVX-512, which end at byte 2688 at most.
constexpr uint32_t kComponents = 0xe6;
alignas(64) char saved[2688];

bool has_xsave = false;

}  // namespace

void DetectVectorRegisters() {
  unsigned features = 0;
  unsigned unused = 0;
  __get_cpuid(1, &unused, &unused, &features, &unused);
  has_xsave = (features & bit_OSXSAVE) != 0;
}

VectorKeeper::VectorKeeper(unsigned& depth) : depth_(depth) {
  if (depth_++ != 0) return;
  if (has_xsave) {
    asm volatile("xsave64 %0" : "+m"(saved) : "a"(kComponents), "d"(0) : "memory");
  } else {
    asm volatile("fxsave64 %0" : "+m"(saved) : : "memory");
  }
}

VectorKeeper::~VectorKeeper() {
  if (--depth_ != 0) return;
  if (has_xsave) {
    asm volatile("xrstor64 %0" : : "m"(saved), "a"(kComponents), "d"(0) : "memory");
  } else {
    asm volatile("fxrstor64 %0" : : "m"(saved) : "memory");
  }
}

}  // namespace callspan::runtime
