// SPDX-License-Identifier: Apache-2.0
#include <cpuid.h>
#include <stdint.h>

#include "runtime/os/vector_keeper.h"

namespace callspan::runtime {
namespace {

// SSE, AVX and the three parts of AVX-512, which end at byte 2688 at most.
constexpr uint32_t kComponents = 0xe6;
alignas(64) char saved[2688];

// Asked once, since a hypervisor makes it slow.
bool HasXsave() {
  static unsigned features = 0;
  unsigned unused = 0;
  if (features == 0) __get_cpuid(1, &unused, &unused, &features, &unused);
  return (features & bit_OSXSAVE) != 0;
}

}  // namespace

VectorKeeper::VectorKeeper(unsigned& depth) : depth_(depth) {
  if (depth_++ != 0) return;
  if (HasXsave()) {
    asm volatile("xsave64 %0" : "+m"(saved) : "a"(kComponents), "d"(0) : "memory");
  } else {
    asm volatile("fxsave64 %0" : "+m"(saved) : : "memory");
  }
}

VectorKeeper::~VectorKeeper() {
  if (--depth_ != 0) return;
  if (HasXsave()) {
    asm volatile("xrstor64 %0" : : "m"(saved), "a"(kComponents), "d"(0) : "memory");
  } else {
    asm volatile("fxrstor64 %0" : : "m"(saved) : "memory");
  }
}

}  // namespace callspan::runtime
