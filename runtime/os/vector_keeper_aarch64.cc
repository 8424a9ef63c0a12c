// SPDX-License-Identifier: Apache-2.0
#include <sys/auxv.h>

#include "runtime/os/sve_aarch64.h"
#include "runtime/os/vector_keeper.h"

#define CALLSPAN_FOR_EACH_VECTOR(instruction)                                                   \
  ".arch_extension fp\n"                                                                        \
  ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30," \
  "31\n" instruction " q\\n, [%0, 16 * \\n]\n.endr"

namespace callspan::runtime {
namespace {

alignas(16) char saved[kMaxSveBytes];

}  // namespace

void DetectVectorRegisters() { has_sve = (getauxval(AT_HWCAP) & HWCAP_SVE) != 0; }

VectorKeeper::VectorKeeper(unsigned& depth) : depth_(depth) {
  if (depth_++ != 0) return;
  if (has_sve) {
    SaveSve(saved);
    return;
  }
  asm volatile(CALLSPAN_FOR_EACH_VECTOR("str") : : "r"(saved) : "memory");
}

VectorKeeper::~VectorKeeper() {
  if (--depth_ != 0) return;
  if (has_sve) {
    RestoreSve(saved);
    return;
  }
  asm volatile(CALLSPAN_FOR_EACH_VECTOR("ldr") : : "r"(saved) : "memory");
}

}  // namespace callspan::runtime
